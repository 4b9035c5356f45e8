"""Why a feed was not read, although its server answered."""

from reader.messages import Code

EMPTY = Code("feeds.empty", "The server sent an empty answer instead of a feed.")
NOT_A_FEED = Code("feeds.not_a_feed", "The address gives something that is not a feed.")
WEB_PAGE = Code("feeds.web_page", "The address gives a web page instead of a feed, perhaps a login page.")
CUT_OFF = Code("feeds.cut_off", "The feed is cut off or damaged.")
TOO_DEEP = Code("feeds.too_deep", "The feed is nested more than {depth} levels deep.")
TOO_MANY_ITEMS = Code("feeds.too_many_items", "The feed has more than {count} items.")
TOO_COSTLY = Code("feeds.too_costly", "Reading this feed took too much time or memory.")
UNREADABLE = Code("feeds.unreadable", "This feed could not be read ({cause}).")
CANCELLED = Code("feeds.cancelled", "The refresh was cancelled.")
GONE = Code("feeds.gone", "The publisher has removed this feed for good (HTTP 410), so it is no longer checked.")
LEADS_ELSEWHERE = Code(
    "feeds.leads_elsewhere", "The address leads to another feed, {address}. If it still does in a day, Winnow follows."
)
MOVED_TO_FOLLOWED = Code("feeds.moved_to_followed", "This feed has moved to {address}, which you also follow.")
