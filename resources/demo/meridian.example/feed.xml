<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>The Meridian</title>
    <link>https://meridian.example/</link>
    <description>National and world news</description>
    <atom:icon>https://meridian.example/icon.svg</atom:icon>
    <item>
      <title>Tidal barrage opens, powering 90,000 homes on its first day</title>
      <link>https://meridian.example/tidal-barrage-opens</link>
      <guid isPermaLink="false">meridian-8</guid>
      <pubDate>{0:24 ago}</pubDate>
      <author>Energy desk</author>
      <category>Energy</category>
      <description><![CDATA[<p>The sluice gates of the Aldermouth barrage closed shortly after dawn, and by breakfast the falling tide was turning all sixteen of its turbines. After nine years of building, the estuary now supplies about a third of the region’s electricity.</p>
<figure><img src="/barrage.svg" alt="A long barrage crossing an estuary at sunrise" width="1200" height="560"><figcaption>The barrage at first light, seen from the southern shore.</figcaption></figure>
<h2>Power by timetable</h2>
<p>Unlike wind and sunshine, tides can be predicted for centuries. The grid operator already knows what the barrage will deliver on any afternoon of the next decade, and plans to retire two gas plants that it keeps for calm winter evenings.</p>
<blockquote><p>It is the only power station I have worked on whose fuel arrives on a printed timetable.</p></blockquote>
<p>That is how the chief engineer put it at the opening, which was delayed by twenty minutes for a seal that had settled in the lock.</p>
<h2>What happens next</h2>
<ul>
<li>The footpath and cycle lane along the top open on Saturday.</li>
<li>Fish passes will be watched by sonar for five years, with the counts published monthly.</li>
<li>A new salt marsh of 140 hectares replaces the mudflats lost upstream.</li>
</ul>
<p>Households in the three nearest parishes will see a discount on their next bill. <a href="/night-trains-return">The reopened northern line</a> is to be the first large customer.</p>]]></description>
    </item>
    <item>
      <title>Night trains return to the northern line after twelve years</title>
      <link>https://meridian.example/night-trains-return</link>
      <guid isPermaLink="false">meridian-7</guid>
      <pubDate>{2:35 ago}</pubDate>
      <category>Transport</category>
      <description><![CDATA[<p>The first sleeper since the service was withdrawn left on time last night, with every berth sold. It reaches the coast at 7:10, in time for the morning ferry.</p>
<figure><img src="/sleeper.svg" alt="A lit train crossing a viaduct at night" width="1200" height="560"></figure>
<p>The carriages have been rebuilt with single cabins, a shower in each coach and room for twenty bicycles. Trains run three nights a week until spring, then nightly.</p>]]></description>
    </item>
    <item>
      <title>Central bank holds interest rates steady as inflation eases again</title>
      <link>https://meridian.example/central-bank-holds-interest-rates</link>
      <guid isPermaLink="false">meridian-6</guid>
      <pubDate>{4:10 ago}</pubDate>
      <category>Economy</category>
      <description><![CDATA[<p>Rates stay at 3.25 percent for a fourth month. Prices rose by 2.1 percent over the year, the slowest pace since the energy shock, with food cheaper than last autumn.</p>
<p>The bank’s statement dropped its warning of further rises, which markets took as the promise of a cut.</p>]]></description>
    </item>
    <item>
      <title>Carmakers eye the sodium battery that outlasted lithium</title>
      <link>https://meridian.example/carmakers-eye-the-sodium-battery</link>
      <guid isPermaLink="false">meridian-10</guid>
      <pubDate>{4:50 ago}</pubDate>
      <description><![CDATA[<p>A sodium cell that kept 90 percent of its charge after 6,000 cycles could go into small cars once a pilot line starts next year.</p>]]></description>
    </item>
    <item>
      <title>Space agency weighs a mission to sample the icy moon’s plume</title>
      <link>https://meridian.example/space-agency-weighs-a-mission</link>
      <guid isPermaLink="false">meridian-9</guid>
      <pubDate>{6:30 ago}</pubDate>
      <description><![CDATA[<p>A probe could fly through the water vapour that astronomers found above the moon, and taste the ocean under its crust without landing.</p>]]></description>
    </item>
    <item>
      <title>Libraries lend more books than in any year on record</title>
      <link>https://meridian.example/libraries-lend-more-books-than</link>
      <guid isPermaLink="false">meridian-5</guid>
      <pubDate>{7:45 ago}</pubDate>
      <category>Culture</category>
      <description><![CDATA[<p>Loans rose by a fifth after fines were abolished, and fewer books went missing than before. Readers under twenty-five account for most of the growth.</p>
<p>Forty branches will now open on Sundays.</p>]]></description>
    </item>
    <item>
      <title>Six countries agree to protect a migratory bird corridor</title>
      <link>https://meridian.example/six-countries-agree-to-protect</link>
      <guid isPermaLink="false">meridian-4</guid>
      <pubDate>{11:20 ago}</pubDate>
      <category>Environment</category>
      <description><![CDATA[<p>The treaty links 212 wetlands along a route flown by some forty million birds each year. Wind farms on it will pause on the busiest nights, guided by weather radar.</p>]]></description>
    </item>
    <item>
      <title>Four-day week trial ends with most firms keeping it</title>
      <link>https://meridian.example/four-day-week-trial-ends</link>
      <guid isPermaLink="false">meridian-3</guid>
      <pubDate>{16:05 ago}</pubDate>
      <category>Work</category>
      <description><![CDATA[<p>Of the 74 employers that took part, 66 will not go back. Output held steady and sick leave fell by a third, though shops and clinics found the rota hard to fill.</p>]]></description>
    </item>
    <item>
      <title>Census shows small towns growing for the first time in decades</title>
      <link>https://meridian.example/census-shows-small-towns-growing</link>
      <guid isPermaLink="false">meridian-2</guid>
      <pubDate>{29:30 ago}</pubDate>
      <category>Society</category>
      <description><![CDATA[<p>Towns of under twenty thousand people gained residents in every region. The fastest growth came within an hour’s train ride of a city.</p>]]></description>
    </item>
    <item>
      <title>Parliament passes right-to-repair law</title>
      <link>https://meridian.example/parliament-passes-right-to-repair</link>
      <guid isPermaLink="false">meridian-1</guid>
      <pubDate>{52:15 ago}</pubDate>
      <category>Politics</category>
      <description><![CDATA[<p>Makers of appliances and phones must sell spare parts for ten years and publish their service manuals. The law takes effect next summer.</p>]]></description>
    </item>
  </channel>
</rss>
