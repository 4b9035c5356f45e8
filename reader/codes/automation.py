"""Why a filter hid an article, or a rule matched it."""

from reader.messages import Code

SAME_URL = Code("automation.same_url", "Same URL")
SAME_TITLE = Code("automation.same_title", "Same title")
WORDS_SHARED = Code("automation.words_shared", "{shared} of {total} words shared")
MARKED_BY_USER = Code("automation.marked_by_user", "You marked it as a duplicate")

CONDITION = Code("automation.condition", "{field} {operator} “{value}”")
CONDITION_WITHOUT_VALUE = Code("automation.condition_without_value", "{field} {operator}")
BOTH = Code("automation.both", "{first}; {second}")
NOT_MET = Code("automation.not_met", "Not met: {condition}")

TITLE_OR_CONTENT = Code("automation.title_or_content", "Title or content")
TITLE = Code("automation.title", "Title")
CONTENT = Code("automation.content", "Content")
AUTHOR = Code("automation.author", "Author")
URL = Code("automation.url", "URL")
CATEGORY = Code("automation.category", "Category")
ATTACHMENT = Code("automation.attachment", "Attachment")

CONTAINS = Code("automation.contains", "contains")
NOT_CONTAINS = Code("automation.not_contains", "does not contain")
IS = Code("automation.is", "is")
IS_NOT = Code("automation.is_not", "is not")
BEGINS = Code("automation.begins", "begins with")
ENDS = Code("automation.ends", "ends with")
REGEX = Code("automation.regex", "matches expression")
PRESENT = Code("automation.present", "is present")
ABSENT = Code("automation.absent", "is absent")
