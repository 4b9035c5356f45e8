<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:media="http://search.yahoo.com/mrss/">
  <channel>
    <title>Slow Signal</title>
    <link>https://slowsignal.example/</link>
    <description>A podcast about things that take time</description>
    <atom:icon>https://slowsignal.example/icon.svg</atom:icon>
    <item>
      <title>Episode 48: The clock that ticks once a year</title>
      <link>https://slowsignal.example/episode-48-the-clock-that</link>
      <guid isPermaLink="false">slowsignal-4</guid>
      <pubDate>{6:50 ago}</pubDate>
      <enclosure url="https://slowsignal.example/episodes/48.mp3" type="audio/mpeg" length="40320000"/>
      <media:thumbnail url="https://slowsignal.example/cover.svg"/>
      <description><![CDATA[<p>We visit a workshop that is building a clock to run for ten thousand years, and ask what you write in the manual. <em>42 minutes.</em></p>]]></description>
    </item>
    <item>
      <title>Episode 47: Listening to glaciers</title>
      <link>https://slowsignal.example/episode-47-listening-to-glaciers</link>
      <guid isPermaLink="false">slowsignal-3</guid>
      <pubDate>{26:10 ago}</pubDate>
      <enclosure url="https://slowsignal.example/episodes/47.mp3" type="audio/mpeg" length="36480000"/>
      <media:thumbnail url="https://slowsignal.example/cover.svg"/>
      <description><![CDATA[<p>Ice creaks, pops and sings. A season of recordings from inside a glacier, and what they tell about how fast it moves. <em>38 minutes.</em></p>]]></description>
    </item>
    <item>
      <title>Episode 46: The oak and the navy</title>
      <link>https://slowsignal.example/episode-46-the-oak-and</link>
      <guid isPermaLink="false">slowsignal-2</guid>
      <pubDate>{47:35 ago}</pubDate>
      <enclosure url="https://slowsignal.example/episodes/46.mp3" type="audio/mpeg" length="43200000"/>
      <media:thumbnail url="https://slowsignal.example/cover.svg"/>
      <description><![CDATA[<p>Two centuries ago a forest was planted for warships. The timber is ready now. <em>45 minutes.</em></p>]]></description>
    </item>
    <item>
      <title>Episode 45: A letter takes the long way</title>
      <link>https://slowsignal.example/episode-45-a-letter-takes</link>
      <guid isPermaLink="false">slowsignal-1</guid>
      <pubDate>{68:00 ago}</pubDate>
      <enclosure url="https://slowsignal.example/episodes/45.mp3" type="audio/mpeg" length="31680000"/>
      <media:thumbnail url="https://slowsignal.example/cover.svg"/>
      <description><![CDATA[<p>One postcard, eleven forwarding addresses and thirty-one years. <em>33 minutes.</em></p>]]></description>
    </item>
  </channel>
</rss>
