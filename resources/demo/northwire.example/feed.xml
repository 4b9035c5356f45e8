<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>Northwire</title>
    <link>https://northwire.example/</link>
    <description>The news, as it happens</description>
    <atom:icon>https://northwire.example/icon.svg</atom:icon>
    <item>
      <title>Tidal barrage opens, powering 90,000 homes on its first day</title>
      <link>https://meridian.example/tidal-barrage-opens</link>
      <guid isPermaLink="false">northwire-8</guid>
      <pubDate>{0:17 ago}</pubDate>
      <description><![CDATA[<p>ALDERMOUTH — The country’s first tidal barrage began supplying the grid this morning, nine years after work started. Its sixteen turbines cover about a third of regional demand.</p>]]></description>
    </item>
    <item>
      <title>Storm warning lifted for the western isles</title>
      <link>https://northwire.example/storm-warning-lifted-for-the</link>
      <guid isPermaLink="false">northwire-7</guid>
      <pubDate>{1:05 ago}</pubDate>
      <description><![CDATA[<p>Ferries resume at noon after two days in port. Engineers expect to reconnect the last 300 homes by evening.</p>]]></description>
    </item>
    <item>
      <title>Night trains return to the northern line after twelve years</title>
      <link>https://northwire.example/night-trains-return-to-the</link>
      <guid isPermaLink="false">northwire-6</guid>
      <pubDate>{2:20 ago}</pubDate>
      <description><![CDATA[<p>A sleeper service left for the north coast last night, the first in twelve years. The operator says that the first month is sold out.</p>]]></description>
    </item>
    <item>
      <title>Central bank holds interest rates steady as inflation eases further</title>
      <link>https://northwire.example/central-bank-holds-interest-rates</link>
      <guid isPermaLink="false">northwire-5</guid>
      <pubDate>{3:55 ago}</pubDate>
      <description><![CDATA[<p>The benchmark rate remains 3.25 percent. Annual inflation slowed to 2.1 percent.</p>]]></description>
    </item>
    <item>
      <title>Wheat harvest beats forecast despite a dry spring</title>
      <link>https://northwire.example/wheat-harvest-beats-forecast-despite</link>
      <guid isPermaLink="false">northwire-4</guid>
      <pubDate>{6:30 ago}</pubDate>
      <description><![CDATA[<p>Farmers brought in 14.2 million tonnes, six percent more than expected. Late rain and deeper-rooted varieties are given the credit.</p>]]></description>
    </item>
    <item>
      <title>Astronomers find water vapour above a small icy moon</title>
      <link>https://northwire.example/astronomers-find-water-vapour-above</link>
      <guid isPermaLink="false">northwire-3</guid>
      <pubDate>{8:50 ago}</pubDate>
      <description><![CDATA[<p>A space telescope has detected a plume rising from a moon only 400 kilometres wide, which suggests an ocean under its crust.</p>]]></description>
    </item>
    <item>
      <title>Six countries agree to protect migratory bird corridor</title>
      <link>https://northwire.example/six-countries-agree-to-protect</link>
      <guid isPermaLink="false">northwire-2</guid>
      <pubDate>{10:55 ago}</pubDate>
      <description><![CDATA[<p>Ministers signed a treaty covering 212 wetlands on one of the world’s busiest flyways.</p>]]></description>
    </item>
    <item>
      <title>Aldermouth barrage set to close its gates at dawn</title>
      <link>https://northwire.example/aldermouth-barrage-set-to-close</link>
      <guid isPermaLink="false">northwire-9</guid>
      <pubDate>{13:30 ago}</pubDate>
      <description><![CDATA[<p>Engineers have cleared the tidal barrage’s sixteen turbines to start on the morning tide, after nine years of building in the estuary.</p>]]></description>
    </item>
    <item>
      <title>Postal service to deliver by cargo bike in twelve cities</title>
      <link>https://northwire.example/postal-service-to-deliver-by</link>
      <guid isPermaLink="false">northwire-1</guid>
      <pubDate>{18:40 ago}</pubDate>
      <description><![CDATA[<p>The change takes 900 vans off the road. In trials, bikes finished their rounds a quarter of an hour sooner.</p>]]></description>
    </item>
  </channel>
</rss>
