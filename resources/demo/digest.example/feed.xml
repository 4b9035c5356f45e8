<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>Morning Digest</title>
    <link>https://digest.example/</link>
    <description>Good reading from other sites</description>
    <atom:icon>https://digest.example/icon.svg</atom:icon>
    <item>
      <title>Tidal barrage opens, powering 90,000 homes on its first day</title>
      <link>https://meridian.example/tidal-barrage-opens</link>
      <guid isPermaLink="false">digest-7</guid>
      <pubDate>{0:06 ago}</pubDate>
      <description><![CDATA[<p>Sixteen turbines, nine years and one seal: how the estuary became a power station.</p>]]></description>
    </item>
    <item>
      <title>Night trains return to the northern line after twelve years | The Meridian</title>
      <link>https://meridian.example/night-trains-return?utm_source=digest&amp;utm_medium=rss</link>
      <guid isPermaLink="false">digest-6</guid>
      <pubDate>{1:55 ago}</pubDate>
      <description><![CDATA[<p>Single cabins, showers and room for bicycles: the sleeper is back.</p>]]></description>
    </item>
    <item>
      <title>How we made our search ten times faster by reading less</title>
      <link>https://stacktrace.example/faster-search</link>
      <guid isPermaLink="false">digest-5</guid>
      <pubDate>{3:00 ago}</pubDate>
      <description><![CDATA[<p>A clear account of an optimisation that began by deleting code.</p>]]></description>
    </item>
    <item>
      <title>What the central bank’s pause means for your mortgage</title>
      <link>https://digest.example/what-the-central-banks-pause</link>
      <guid isPermaLink="false">digest-8</guid>
      <pubDate>{3:10 ago}</pubDate>
      <description><![CDATA[<p>With interest rates held at 3.25 percent and inflation at 2.1, lenders expect the central bank’s next move to be down.</p>]]></description>
    </item>
    <item>
      <title>Sodium battery still keeps 90 percent of charge after 6,000 cycles, lab says</title>
      <link>https://digest.example/sodium-battery</link>
      <guid isPermaLink="false">digest-4</guid>
      <pubDate>{5:40 ago}</pubDate>
      <description><![CDATA[<p>A cell made without lithium or cobalt has lasted the equivalent of sixteen years of daily use.</p>]]></description>
    </item>
    <item>
      <title>Record year for library loans after fines were abolished</title>
      <link>https://digest.example/record-year-for-library-loans</link>
      <guid isPermaLink="false">digest-3</guid>
      <pubDate>{7:10 ago}</pubDate>
      <description><![CDATA[<p>Libraries lent more books than in any year on record, with loans up by a fifth.</p>]]></description>
    </item>
    <item>
      <title>Astronomers find water vapour above a small icy moon - Field Notes</title>
      <link>https://fieldnotes.example/icy-moon?utm_campaign=morning</link>
      <guid isPermaLink="false">digest-2</guid>
      <pubDate>{8:15 ago}</pubDate>
      <description><![CDATA[<p>A plume of water vapour hints at a hidden ocean.</p>]]></description>
    </item>
    <item>
      <title>Five long reads for a rainy weekend</title>
      <link>https://digest.example/five-long-reads-for-a</link>
      <guid isPermaLink="false">digest-1</guid>
      <pubDate>{13:00 ago}</pubDate>
      <description><![CDATA[<p>On lighthouse keeping, the history of the pencil, a village that moved uphill, the grammar of whistled languages, and why soup tastes better the next day.</p>]]></description>
    </item>
  </channel>
</rss>
