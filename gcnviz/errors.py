"""The one exception for what a user can mend."""


class UserError(Exception):
    """Its message is one sentence of plain text with the cause and the way out."""


class NoRoomError(UserError):
    """There is too little memory for something that may well fit later."""
