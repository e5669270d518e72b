"""Prints the config's JSON schema, which editors use to complete and check keys."""

import json

from corpusmill.study_config.model import Config


def schema_text() -> str:
    return json.dumps(Config.model_json_schema(), indent=1)


if __name__ == "__main__":
    print(schema_text())
