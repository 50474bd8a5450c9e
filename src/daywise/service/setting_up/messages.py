"""Why a step of setting up was refused."""

from daywise.programme.messages import Message


class NoFileYet(Message, kind="no-file-yet"):
    template = "choose the programme's file first"


class NotATable(Message, kind="not-a-table"):
    template = "a PDF or a picture cannot be read; choose the spreadsheet that it was made from"


class OtherFileMeanwhile(Message, kind="other-file-meanwhile"):
    template = "another file has been chosen since this page was shown; reload the page"
