<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>Harbour Post</title>
    <link>https://harbourpost.example/</link>
    <description>News from Aldermouth and the estuary</description>
    <atom:icon>https://harbourpost.example/icon.svg</atom:icon>
    <item>
      <title>Aldermouth’s fishing crews fear the barrage will silt up their moorings</title>
      <link>https://harbourpost.example/aldermouths-fishing-crews-fear-the</link>
      <guid isPermaLink="false">harbourpost-9</guid>
      <pubDate>{0:09 ago}</pubDate>
      <description><![CDATA[<p>As the Aldermouth barrage closed its sluice gates at dawn, skippers asked who will pay if the estuary silts up behind the turbines.</p>
<p>The operator has promised a survey of the channel every spring.</p>]]></description>
    </item>
    <item>
      <title>Tidal barrage opens, powering 90,000 homes on its first day</title>
      <link>https://meridian.example/tidal-barrage-opens</link>
      <guid isPermaLink="false">harbourpost-8</guid>
      <pubDate>{0:12 ago}</pubDate>
      <description><![CDATA[<p>Several hundred people lined the sea wall at dawn to watch the gates close. The footpath across the top opens on Saturday.</p>]]></description>
    </item>
    <item>
      <title>Ferries sail again as the storm leaves the western isles</title>
      <link>https://harbourpost.example/ferries-sail-again-as-the</link>
      <guid isPermaLink="false">harbourpost-12</guid>
      <pubDate>{0:50 ago}</pubDate>
      <description><![CDATA[<p>The storm warning was lifted this morning, and the first ferry in two days leaves at noon with bread, post and engineers for the last 300 homes without power.</p>]]></description>
    </item>
    <item>
      <title>We rode the first northern sleeper, and nearly slept</title>
      <link>https://harbourpost.example/we-rode-the-first-northern</link>
      <guid isPermaLink="false">harbourpost-10</guid>
      <pubDate>{1:20 ago}</pubDate>
      <description><![CDATA[<p>The night train on the northern line has single cabins, a hot shower and a guard who remembers the last sleeper, twelve years ago.</p>
<p>Ask for a berth in the middle of the coach, away from the wheels.</p>]]></description>
    </item>
    <item>
      <title>Fish market hall reopens under its restored glass roof</title>
      <link>https://harbourpost.example/fish-market-hall-reopens-under</link>
      <guid isPermaLink="false">harbourpost-7</guid>
      <pubDate>{1:40 ago}</pubDate>
      <category>Town</category>
      <description><![CDATA[<p>Traders moved back this morning after eighteen months in the car park. All 2,300 panes were replaced, and the clock keeps time for the first time in living memory.</p>
<figure><img src="/market.svg" alt="A market hall with an arched glass roof" width="1200" height="560"><figcaption>The hall from Quay Street.</figcaption></figure>
<p>Stalls open from six, Tuesday to Saturday.</p>]]></description>
    </item>
    <item>
      <title>After twelve years, night trains return to the northern line</title>
      <link>https://harbourpost.example/after-twelve-years-night-trains</link>
      <guid isPermaLink="false">harbourpost-6</guid>
      <pubDate>{2:05 ago}</pubDate>
      <category>Transport</category>
      <description><![CDATA[<p>The sleeper calls at Aldermouth at 23:42. The station café will stay open for it.</p>]]></description>
    </item>
    <item>
      <title>Savers lose out as bank keeps rates at 3.25 percent</title>
      <link>https://harbourpost.example/savers-lose-out-as-bank</link>
      <guid isPermaLink="false">harbourpost-11</guid>
      <pubDate>{3:30 ago}</pubDate>
      <description><![CDATA[<p>The central bank held interest rates for a fourth month, and the building society has already trimmed its best account as inflation slows.</p>]]></description>
    </item>
    <item>
      <title>Harbour dredging diary, day 41: the north channel</title>
      <link>https://harbourpost.example/harbour-dredging-diary-day-41</link>
      <guid isPermaLink="false">harbourpost-5</guid>
      <pubDate>{5:15 ago}</pubDate>
      <description><![CDATA[<p>The dredger cleared another sixty metres and brought up an anchor, two bicycles and a ship’s bell. Small craft should keep south of the yellow buoys.</p>]]></description>
    </item>
    <item>
      <title>School orchard gives its first crop, and a problem</title>
      <link>https://harbourpost.example/school-orchard-gives-its-first</link>
      <guid isPermaLink="false">harbourpost-4</guid>
      <pubDate>{9:25 ago}</pubDate>
      <category>Schools</category>
      <description><![CDATA[<p>Four hundred kilos of apples is more than one canteen can use. A press has been borrowed, and neighbours are asked to bring bottles on Friday.</p>]]></description>
    </item>
    <item>
      <title>Swing bridge closed to cars for three weekends</title>
      <link>https://harbourpost.example/swing-bridge-closed-to-cars</link>
      <guid isPermaLink="false">harbourpost-3</guid>
      <pubDate>{14:30 ago}</pubDate>
      <category>Transport</category>
      <description><![CDATA[<p>The bearings are being replaced. Walkers and cyclists can still cross, and the number 4 bus goes round by the mill.</p>]]></description>
    </item>
    <item>
      <title>Harbour dredging diary, day 40: the north channel</title>
      <link>https://harbourpost.example/harbour-dredging-diary-day-40</link>
      <guid isPermaLink="false">harbourpost-2</guid>
      <pubDate>{28:20 ago}</pubDate>
      <description><![CDATA[<p>Fog stopped work until eleven. The crew used the time to change the cutter’s teeth.</p>]]></description>
    </item>
    <item>
      <title>Harbour dredging diary, day 39: the north channel</title>
      <link>https://harbourpost.example/harbour-dredging-diary-day-39</link>
      <guid isPermaLink="false">harbourpost-1</guid>
      <pubDate>{51:10 ago}</pubDate>
      <description><![CDATA[<p>Work moved to the north channel, where winter storms left a bank of sand two metres high.</p>]]></description>
    </item>
  </channel>
</rss>
