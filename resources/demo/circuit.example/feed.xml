<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>Circuit Weekly</title>
    <link>https://circuit.example/</link>
    <description>Hardware, energy and how things are made</description>
    <atom:icon>https://circuit.example/icon.svg</atom:icon>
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
      <title>Sodium battery keeps 90 percent of its charge after 6,000 cycles</title>
      <link>https://circuit.example/sodium-battery-keeps-90-percent</link>
      <guid isPermaLink="false">circuit-4</guid>
      <pubDate>{6:05 ago}</pubDate>
      <category>Energy</category>
      <description><![CDATA[<p>A cell made from salt, iron and carbon has survived the equivalent of sixteen years of daily charging. It is a third heavier than its lithium rival, which matters little in a cellar or a substation.</p>
<p>A pilot line is due to start next year.</p>]]></description>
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
