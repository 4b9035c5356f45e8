<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>Circuit Weekly</title>
    <link>https://circuit.example/</link>
    <description>Hardware, energy and how things are made</description>
    <atom:icon>https://circuit.example/icon.svg</atom:icon>
    <item>
      <title>Inside the barrage: turbines that run backwards twice a day</title>
      <link>https://circuit.example/inside-the-barrage-turbines-that</link>
      <guid isPermaLink="false">circuit-6</guid>
      <pubDate>{0:20 ago}</pubDate>
      <description><![CDATA[<p>Each of the sixteen turbines in the Aldermouth barrage turns its blades round when the tide does, so the estuary makes electricity on both flood and ebb.</p>
<p>The whole change takes ninety seconds.</p>]]></description>
    </item>
    <item>
      <title>An e-paper monitor that is finally quick enough to type on</title>
      <link>https://circuit.example/an-e-paper-monitor-that</link>
      <guid isPermaLink="false">circuit-5</guid>
      <pubDate>{1:20 ago}</pubDate>
      <category>Reviews</category>
      <description><![CDATA[<p>At sixty frames a second, the cursor no longer leaves a ghost behind it. After a week beside a sunny window, we did not want to give it back.</p>
<p>Colours remain pale, and films are out of the question.</p>]]></description>
    </item>
    <item>
      <title>The northern sleeper’s rebuilt carriages run their showers on brake heat</title>
      <link>https://circuit.example/the-northern-sleepers-rebuilt-carriages</link>
      <guid isPermaLink="false">circuit-7</guid>
      <pubDate>{1:40 ago}</pubDate>
      <description><![CDATA[<p>The night trains that returned to the northern line last night store the heat of braking, and every sleeper coach has a shower to spend it on.</p>]]></description>
    </item>
    <item>
      <title>Sodium battery keeps 90 percent of its charge after 6,000 cycles</title>
      <link>https://circuit.example/sodium-battery-keeps-90-percent</link>
      <guid isPermaLink="false">circuit-4</guid>
      <pubDate>{6:05 ago}</pubDate>
      <category>Energy</category>
      <description><![CDATA[<p>A cell made from salt, iron and carbon has survived the equivalent of sixteen years of daily charging. It is a third heavier than its lithium rival, which matters little in a cellar or a substation.</p>
<figure><img src="/cells.svg" alt="Five battery cells, nearly full" width="1200" height="560"></figure>
<p>A pilot line is due to start next year.</p>]]></description>
    </item>
    <item>
      <title>The telescope trick that spotted an icy moon’s plume</title>
      <link>https://circuit.example/the-telescope-trick-that-spotted</link>
      <guid isPermaLink="false">circuit-8</guid>
      <pubDate>{7:20 ago}</pubDate>
      <description><![CDATA[<p>Astronomers saw the water vapour by waiting for the small moon to cross a star, whose light the plume dimmed for four seconds.</p>]]></description>
    </item>
    <item>
      <title>This laptop comes apart with one screwdriver</title>
      <link>https://circuit.example/this-laptop-comes-apart-with</link>
      <guid isPermaLink="false">circuit-3</guid>
      <pubDate>{12:10 ago}</pubDate>
      <category>Reviews</category>
      <description><![CDATA[<p>The battery is out in forty seconds and the screen in five minutes. Every part carries a code that leads to its manual.</p>]]></description>
    </item>
    <item>
      <title>Data centre’s waste heat now warms a public swimming pool</title>
      <link>https://circuit.example/data-centre-s-waste-heat</link>
      <guid isPermaLink="false">circuit-2</guid>
      <pubDate>{17:25 ago}</pubDate>
      <category>Energy</category>
      <description><![CDATA[<p>A rack of servers in the basement keeps the water at 28 degrees. The pool saves two thirds of its gas, and the servers get their cooling free.</p>]]></description>
    </item>
    <item>
      <title>Why undersea cables are no thicker than a garden hose</title>
      <link>https://circuit.example/why-undersea-cables-are-no</link>
      <guid isPermaLink="false">circuit-1</guid>
      <pubDate>{40:30 ago}</pubDate>
      <category>Explained</category>
      <description><![CDATA[<p>Near the shore they wear steel armour against anchors. In the deep ocean there is little to fear, so a few glass fibres in copper and plastic will do.</p>]]></description>
    </item>
  </channel>
</rss>
