"""Opens nbgrader's gradebook."""

from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, inspect


def open_gradebook(url: str, course_id: str) -> api.Gradebook:
    engine = create_engine(url)
    with engine.begin() as connection:
        # nbgrader would start the program `alembic` for this, which takes seconds.
        if not inspect(connection).get_table_names():
            from alembic.runtime.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()
    return api.Gradebook(url, course_id)


def end_session(gradebook: api.Gradebook) -> None:
    """Give back this thread's connection, so that it holds no lock. The gradebook stays usable."""
    gradebook.db.remove()
