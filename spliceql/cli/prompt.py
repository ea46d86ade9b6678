"""The SQL prompt, with history and completion."""

from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory

from spliceql import Project, SpliceqlError, output
from spliceql.cli.common import say

HELP = "End a query with ; and press Tab to complete. Also: .describe [RELATION], .help, .quit"
_QUIT = (".quit", ".exit", ".q", "quit", "exit")
_WORDS = """
select table_name from duckdb_columns() where not internal
union select column_name from duckdb_columns() where not internal
union select keyword_name from duckdb_keywords() where keyword_category = 'reserved'
order by 1
"""


def converse(project: Project, form: str | None) -> None:
    words = [word for (word,) in project.sql(_WORDS).fetchall()]
    session: PromptSession[str] = PromptSession(
        history=FileHistory(Path.home() / ".spliceql_history"),
        completer=WordCompleter(words, ignore_case=True),
        complete_while_typing=False,
        multiline=Condition(lambda: not _is_whole(session.default_buffer.text.strip())),
        prompt_continuation="      ... ",
    )
    say(HELP)
    while True:
        try:
            typed = session.prompt("spliceql> ").strip().removesuffix(";")
            if typed.lower() in _QUIT:
                return
            _answer(project, typed, form)
        except EOFError:
            return
        except KeyboardInterrupt:
            continue
        except SpliceqlError as error:
            say(f"error: {error}")


def _is_whole(typed: str) -> bool:
    return not typed or typed.endswith(";") or typed.startswith(".") or typed.lower() in _QUIT


def _answer(project: Project, typed: str, form: str | None) -> None:
    command, _, argument = typed.partition(" ")
    if command in (".describe", ".tables"):
        print(project.description(argument.strip() or None))
    elif command.startswith("."):
        say(HELP)
    elif typed and (result := project.sql(typed)) is not None:
        output.write(result, None, form)
