"""What every part of the config has in common."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError

from corpusmill.errors import suggest

T = TypeVar("T")


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


OneOrMore = Annotated[list[T], BeforeValidator(as_list, json_schema_input_type=Any)]
Scale = Literal["auto", "max", "log_max", "standard", "robust", "none"]
Decimal = Literal["point", "comma"]


def refuse(message: str, *key: str | int) -> ValidationError:
    """A mistake at a key below the section that is being checked."""
    kind = PydanticCustomError("mistake", "{message}", {"message": message})
    return ValidationError.from_exception_data(
        "config", [InitErrorDetails(type=kind, loc=key, input=None)]
    )


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _take_known_keys(cls, given: Any) -> Any:
        """Refuse an unknown key, and give a key that was left blank its default."""
        if not isinstance(given, dict):
            return {} if given is None else given
        for key in given:
            if key not in cls.model_fields:
                fix = (
                    "Put a space after the colon." if ":" in key else suggest(key, cls.model_fields)
                )
                raise refuse(f"is not a known key.\n{fix}", key)
        return {key: value for key, value in given.items() if value is not None}
