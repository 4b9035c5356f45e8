<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">
  <channel>
    <title>Stack Trace</title>
    <link>https://stacktrace.example/</link>
    <description>Notes on building software</description>
    <atom:icon>https://stacktrace.example/icon.svg</atom:icon>
    <item>
      <title>How we made our search ten times faster by reading less</title>
      <link>https://stacktrace.example/faster-search</link>
      <guid isPermaLink="false">stacktrace-5</guid>
      <pubDate>{3:20 ago}</pubDate>
      <category>Performance</category>
      <description><![CDATA[<p>Our search took 480 milliseconds, and we assumed that it needed a cleverer algorithm. The profiler disagreed: nine tenths of the time went on loading documents that nobody would see.</p>
<h2>The change</h2>
<p>We used to fetch every match and then sort. Now we rank the ids, and call <code>load</code> only for the page on screen.</p>
<pre><code>def search(query, page_size=20):
    scores = index.match(query)
    best = heapq.nlargest(page_size, scores, key=scores.get)
    return [load(document_id) for document_id in best]</code></pre>
<h2>The result</h2>
<table>
<thead><tr><th>Documents</th><th>Before</th><th>After</th></tr></thead>
<tbody>
<tr><td>10,000</td><td>52 ms</td><td>9 ms</td></tr>
<tr><td>100,000</td><td>480 ms</td><td>46 ms</td></tr>
<tr><td>1,000,000</td><td>5,100 ms</td><td>410 ms</td></tr>
</tbody>
</table>
<p>The patch removed more lines than it added. The fastest work is still the work that you do not do.</p>]]></description>
    </item>
    <item>
      <title>A backup is only a rumour until you restore it</title>
      <link>https://stacktrace.example/a-backup-is-only-a</link>
      <guid isPermaLink="false">stacktrace-4</guid>
      <pubDate>{9:05 ago}</pubDate>
      <category>Operations</category>
      <description><![CDATA[<p>Every Friday a script picks one of our backups at random, restores it to an empty machine and runs the test suite against it. It has failed twice in three years, and both times we were glad that it was only Friday.</p>]]></description>
    </item>
    <item>
      <title>Error messages are part of the interface</title>
      <link>https://stacktrace.example/error-messages-are-part-of</link>
      <guid isPermaLink="false">stacktrace-3</guid>
      <pubDate>{15:35 ago}</pubDate>
      <category>Design</category>
      <description><![CDATA[<p>A good one says what happened, why, and what to try next. We rewrote our forty most common messages, and requests for support fell by a quarter.</p>]]></description>
    </item>
    <item>
      <title>The bug that only appeared on the last Sunday in October</title>
      <link>https://stacktrace.example/the-bug-that-only-appeared</link>
      <guid isPermaLink="false">stacktrace-2</guid>
      <pubDate>{33:00 ago}</pubDate>
      <category>Debugging</category>
      <description><![CDATA[<p>One night a year has two half past twos. Our scheduler ran the billing job at both.</p>
<p>The fix was to store every time in UTC. The apology took longer.</p>]]></description>
    </item>
    <item>
      <title>In praise of the boring database</title>
      <link>https://stacktrace.example/in-praise-of-the-boring</link>
      <guid isPermaLink="false">stacktrace-1</guid>
      <pubDate>{60:45 ago}</pubDate>
      <category>Databases</category>
      <description><![CDATA[<p>One file, no server, and a format promised to last for decades. For most programs that is all the architecture required.</p>]]></description>
    </item>
  </channel>
</rss>
