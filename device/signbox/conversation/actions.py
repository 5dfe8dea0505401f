"""What people can ask of the conversation, from a page or a button."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from signbox.reading import Mode

MAX_MESSAGE_LENGTH = 2000
_Text = Annotated[str, Field(max_length=MAX_MESSAGE_LENGTH)]


class Press(BaseModel):
    do: Literal["delete", "undo", "clear", "interpreter", "repeat", "stay", "finish"]


class Write(BaseModel):
    """`type` adds letters; `phrase` adds words; `complete` finishes the last word."""

    do: Literal["type", "phrase", "complete"]
    text: _Text


class Choose(BaseModel):
    do: Literal["choose"] = "choose"
    index: int
    was: _Text  # so that a tap on a letter that has changed meanwhile does nothing
    text: _Text


class Confirm(BaseModel):
    do: Literal["confirm"] = "confirm"
    text: _Text  # as it stood on the screen: what the hands did on their way to the button is not said
    spell_out: bool = False


class SetMode(BaseModel):
    do: Literal["mode"] = "mode"
    mode: Mode


class Practise(BaseModel):
    do: Literal["practise"] = "practise"
    sign: _Text | None


class Reply(BaseModel):
    do: Literal["reply"] = "reply"
    text: _Text
    media: int | None = None  # the stock reply whose picture or clip goes with it


class NextCustomer(BaseModel):
    do: Literal["next"] = "next"


CustomerAction = Annotated[Press | Write | Choose | Confirm | SetMode | Practise, Field(discriminator="do")]
ClerkAction = Annotated[Reply | NextCustomer, Field(discriminator="do")]
Action = CustomerAction | ClerkAction
