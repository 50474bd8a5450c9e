"""The job that sends the reminders that are due."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import orjson

from daywise.programme.messages import Message
from daywise.service.attending.session import open_plan
from daywise.service.event import Event
from daywise.service.reminding import push
from daywise.service.reminding.messages import PlanChanged, SeveralChanged
from daywise.service.reminding.schedule import Reminder, reminders
from daywise.store import StaleError, Store
from daywise.store.attendees.subscriptions import Subscription

THREADS = 16
"""A whole venue sets off in the same minute, and each message waits for a push service's answer."""
MAX_NEWS = 3
"""More changes at once are told in one message."""
MAX_TEXT = 300
"""Characters of a title or a body. A push service takes 4 KB."""
MAX_KEPT = timedelta(days=1)
RETRY_SECONDS = 30

Wording = Callable[[Message, str], str]
"""Puts a message into the language with this code."""


def in_english(message: Message, _: str) -> str:
    return str(message)


class _Notification(NamedTuple):
    title: Message
    body: Message
    covers: list[Reminder]


class ReminderSender:
    """Any number may run at once, on any hosts."""

    def __init__(self, store: Store, word: Wording, shift: timedelta = timedelta(0)) -> None:
        self._store = store
        self._word = word
        self._shift = shift

    def send_due(self) -> None:
        """One query, if nothing is due."""
        due = self._store.subscriptions.due(int(self._now().timestamp()))
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(self._remind, self._caught_up(due)))

    def _now(self) -> datetime:
        return datetime.now(UTC) + self._shift

    def _caught_up(self, due: list[Subscription]) -> Iterator[Subscription]:
        """A plan follows a revision only when it is opened, and these attendees' phones are in their pockets.

        A failure is raised only at the end, so that one plan costs nobody else their reminders.
        """
        event = None
        failure = None
        for subscription in due:
            account = self._store.accounts.get(subscription.attendee)
            if account and account.revision != self._store.programmes.revision():
                event = event or Event(self._store, self._shift)
                event.refresh()
                try:
                    open_plan(event, account)
                except StaleError:  # They have just deleted their data.
                    continue
                except Exception as error:
                    failure = error
            yield subscription
        if failure:
            raise failure

    def _remind(self, subscription: Subscription) -> None:
        subscriptions = self._store.subscriptions
        account = self._store.accounts.get(subscription.attendee)
        if account is None:
            return
        now = self._now()
        unsent = reminders(account, subscription.sent, now)
        due = [one for one in unsent if one.since is None or one.since <= now]
        later = [int(one.since.timestamp()) for one in unsent if one.since and one.since > now]
        sent = {**subscription.sent, **{one.subject: one.state for one in due}}
        if not subscriptions.claim(subscription, account.version, sent, min(later, default=None)):
            return
        for notification in _notifications(due):
            delivery = self._send(subscription, notification)
            if delivery is push.Delivery.UNSUBSCRIBED:
                subscriptions.remove(subscription.device.endpoint)
                return
            if delivery is push.Delivery.TRY_LATER:
                subjects = [one.subject for one in notification.covers]
                subscriptions.release(subscription, subjects, int(now.timestamp()) + RETRY_SECONDS)

    def _send(self, subscription: Subscription, notification: _Notification) -> push.Delivery:
        device = subscription.device
        first = notification.covers[0]
        content = {
            "title": self._word(notification.title, device.language)[:MAX_TEXT],
            "body": self._word(notification.body, device.language)[:MAX_TEXT],
            "lang": device.language,
            "tag": first.subject[:MAX_TEXT],
            "page": "now" if first.since else "day",
        }
        of_use = max(one.until for one in notification.covers) - self._now()
        seconds = max(0, int(min(of_use, MAX_KEPT).total_seconds()))
        return push.send(device, orjson.dumps(content).decode(), self._store.subscriptions.key(), seconds)


def _notifications(due: list[Reminder]) -> list[_Notification]:
    news = [one for one in due if one.since is None]
    if len(news) <= MAX_NEWS:
        return [_Notification(one.title, one.body, [one]) for one in due]
    departures = (_Notification(one.title, one.body, [one]) for one in due if one.since)
    return [_Notification(PlanChanged(), SeveralChanged(), news), *departures]
