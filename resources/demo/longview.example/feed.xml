<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>The Long View</title>
    <link>https://longview.example/</link>
    <description>Essays. The feed has their first lines; the pages have the rest</description>
    <atom:icon>https://longview.example/icon.svg</atom:icon>
    <item>
      <title>The last mapmakers who still walk the ground</title>
      <link>https://longview.example/mapmakers.html</link>
      <guid isPermaLink="false">longview-4</guid>
      <pubDate>{4:45 ago}</pubDate>
      <description><![CDATA[<p>Satellites can see every roof in the country, but they cannot tell whether a gate is locked. …</p>]]></description>
    </item>
    <item>
      <title>What a sourdough starter knows about patience</title>
      <link>https://longview.example/sourdough.html</link>
      <guid isPermaLink="false">longview-3</guid>
      <pubDate>{10:30 ago}</pubDate>
      <description><![CDATA[<p>A jar of flour and water is the least demanding of pets, and the hardest to hurry. …</p>]]></description>
    </item>
    <item>
      <title>A short history of the park bench</title>
      <link>https://longview.example/park-bench.html</link>
      <guid isPermaLink="false">longview-2</guid>
      <pubDate>{19:40 ago}</pubDate>
      <description><![CDATA[<p>The first public benches faced the path, because the view that people came for was each other. …</p>]]></description>
    </item>
    <item>
      <title>Why we keep notebooks that we never reread</title>
      <link>https://longview.example/notebooks.html</link>
      <guid isPermaLink="false">longview-1</guid>
      <pubDate>{55:20 ago}</pubDate>
      <description><![CDATA[<p>Most notebooks are written once and opened never, and their owners do not seem to mind. …</p>]]></description>
    </item>
  </channel>
</rss>
