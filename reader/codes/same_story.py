"""Why Same story hid an article."""

from reader.messages import Code

SAME_PAGE = Code("same_story.same_page", "The same page")
SAME_HEADLINE = Code("same_story.same_headline", "The same headline")
SAME_TEXT = Code("same_story.same_text", "The same text under another headline")
SAME_NEWS = Code("same_story.same_news", "The same news in other words")
REPEATS_A_COPY = Code("same_story.repeats_a_copy", "The same news as one of its copies")
