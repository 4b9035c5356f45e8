<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>Field Notes</title>
    <link>https://fieldnotes.example/</link>
    <description>Discoveries, briefly</description>
    <atom:icon>https://fieldnotes.example/icon.svg</atom:icon>
    <item>
      <title>Can salmon get past sixteen turbines? Sonar at the barrage will tell</title>
      <link>https://fieldnotes.example/can-salmon-get-past-sixteen</link>
      <guid isPermaLink="false">fieldnotes-7</guid>
      <pubDate>{0:15 ago}</pubDate>
      <description><![CDATA[<p>The Aldermouth tidal barrage has four fish passes between its turbines, and biologists will count every salmon that enters the estuary.</p>
<p>Slow blades should spare most adults. The worry is for eels, which follow the strongest current.</p>]]></description>
    </item>
    <item>
      <title>Bumblebees learn a two-step puzzle by watching each other</title>
      <link>https://fieldnotes.example/bumblebees-learn-a-two-step</link>
      <guid isPermaLink="false">fieldnotes-6</guid>
      <pubDate>{0:50 ago}</pubDate>
      <category>Animals</category>
      <description><![CDATA[<p>No bee solved the box alone, even after three weeks. But once one had been taught, a third of those that watched her could open it too.</p>
<p>Passing on a skill too hard to invent was thought to be a human speciality.</p>]]></description>
    </item>
    <item>
      <title>Sodium battery keeps 90 percent of its charge after 6,000 cycles</title>
      <link>https://fieldnotes.example/sodium-battery-keeps-90-percent</link>
      <guid isPermaLink="false">fieldnotes-5</guid>
      <pubDate>{5:55 ago}</pubDate>
      <category>Chemistry</category>
      <description><![CDATA[<p>The trick lies in a coating a few atoms thick, which stops the electrode from cracking as it swells and shrinks.</p>]]></description>
    </item>
    <item>
      <title>Astronomers find water vapour above a small icy moon</title>
      <link>https://fieldnotes.example/icy-moon</link>
      <guid isPermaLink="false">fieldnotes-4</guid>
      <pubDate>{9:10 ago}</pubDate>
      <category>Space</category>
      <description><![CDATA[<p>The moon is only 400 kilometres wide and should have frozen solid long ago. Yet a plume rises from its south pole each time its orbit brings it close to its planet.</p>
<figure><img src="/moon.svg" alt="A small pale moon with a plume, in front of a ringed planet" width="1200" height="560"><figcaption>An impression of the plume, which reaches twice the moon’s own width.</figcaption></figure>
<p>Tides probably flex the crust enough to keep an ocean liquid beneath it.</p>]]></description>
    </item>
    <item>
      <title>Radar will stop wind farms for forty million migrating birds</title>
      <link>https://fieldnotes.example/radar-will-stop-wind-farms</link>
      <guid isPermaLink="false">fieldnotes-8</guid>
      <pubDate>{9:50 ago}</pubDate>
      <description><![CDATA[<p>Under the treaty that six countries signed for a corridor of 212 wetlands, weather radar will tell wind farms when the birds are on their way.</p>
<figure><img src="/geese.svg" alt="Geese in formation over a wetland at dusk" width="1200" height="560"></figure>
<p>Trials suggest that ten quiet nights a year prevent most collisions.</p>]]></description>
    </item>
    <item>
      <title>Seeds from a shipwreck sprout after 130 years</title>
      <link>https://fieldnotes.example/seeds-from-a-shipwreck-sprout</link>
      <guid isPermaLink="false">fieldnotes-3</guid>
      <pubDate>{13:45 ago}</pubDate>
      <category>Plants</category>
      <description><![CDATA[<p>They lay in a sealed jar at four degrees. Eleven of the two hundred germinated, and they appear to be a lost variety of rye.</p>]]></description>
    </item>
    <item>
      <title>City trees cool a street more than models predicted</title>
      <link>https://fieldnotes.example/city-trees-cool-a-street</link>
      <guid isPermaLink="false">fieldnotes-2</guid>
      <pubDate>{19:15 ago}</pubDate>
      <category>Climate</category>
      <description><![CDATA[<p>Sensors on 600 lamp posts found shaded streets up to five degrees cooler on summer afternoons. Limes and planes did best.</p>]]></description>
    </item>
    <item>
      <title>The octopus that seems to dream in colour</title>
      <link>https://fieldnotes.example/the-octopus-that-seems-to</link>
      <guid isPermaLink="false">fieldnotes-1</guid>
      <pubDate>{45:00 ago}</pubDate>
      <category>Animals</category>
      <description><![CDATA[<p>About once an hour, a sleeping octopus runs through the skin patterns that it wears when hunting and hiding. Its brain looks awake throughout.</p>]]></description>
    </item>
  </channel>
</rss>
