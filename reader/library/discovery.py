"""Finding the feeds behind an address that the user typed, and noticing when the network returns."""

from reader.codes import web as codes
from reader.library.service import Service
from reader.messages import WinnowError
from reader.model.failures import LoginNeededError
from reader.model.subscriptions import Subscription
from reader.storage import polling
from reader.web.addresses import host_of, normalize_address

# What Add feed offers to a site that turns away programs which it does not know.
BROWSER_USER_AGENT = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0"


class AgentRefusedError(WinnowError):
    """The server refuses access, perhaps only to our User-Agent."""


class Discovery(Service):
    """Finding the feed behind an address that the user typed."""

    def discover(
        self, address: str, username: str = "", password: str = "", user_agent: str = ""
    ) -> list[Subscription]:
        """The feed at an address, or those that the page there names. Never empty."""
        from reader.accounts.local.discover import discover
        from reader.web.client import LoginRequiredError, StatusError, Web

        with self._db.reading():
            if (host := host_of(normalize_address(address))) in polling.paused_hosts(self._clock()):
                raise WinnowError(codes.HOST_PAUSED(host=host))
        try:
            with Web(self._catalog().settings.demo_started) as web:
                return discover(web, address, username, password, user_agent)
        except LoginRequiredError as error:
            raise LoginNeededError(error.message) from error
        except StatusError as error:
            if error.status in (403, 406):
                raise AgentRefusedError(error.message) from error
            raise

    def network_returned(self) -> None:
        """Make the feeds due that could not be reached."""
        with self._db.writing():
            polling.retry_unreachable()
