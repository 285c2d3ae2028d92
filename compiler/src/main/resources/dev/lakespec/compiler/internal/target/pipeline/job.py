"""Runs the SQL files beside this one, for the tasks that come before and after the pipeline's update.

The arguments are the task, this folder and the catalog. Serverless compute is enough.
"""

import json
import re
import sys
import uuid
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

QUOTED_OR_MARK = re.compile(
    r"""\b[rR]'[^']*'|\b[rR]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|--(?:\\\n|[^\n])*|/\*|;""",
    re.DOTALL,
)
COMMENT_MARK = re.compile(r"/\*|\*/")


def split(script: str) -> Iterator[str]:
    """The statements of a script. A semicolon in quotes or in a comment ends none, and comments nest."""
    start = position = depth = 0
    while found := (COMMENT_MARK if depth else QUOTED_OR_MARK).search(script, position):
        position = found.end()
        depth += {"/*": 1, "*/": -1}.get(found.group(), 0)
        if found.group() == ";":
            yield script[start : found.start()]
            start = position


class Job:
    def __init__(self, spark: SparkSession, folder: Path) -> None:
        self.spark = spark
        self.folder = folder
        self.manifest = json.loads((folder / "manifest.json").read_text("utf-8"))["job"]

    def statements(self, path: str) -> list[str]:
        return list(split((self.folder / path).read_text("utf-8")))

    def run(self, reference: str) -> DataFrame:
        """Runs the statement that `path#number` names."""
        path, number = reference.split("#")
        project = json.dumps(f"file:{self.folder.parent.parent}")[1:-1].replace("'", "\\'")
        return self.spark.sql(self.statements(path)[int(number) - 1].replace("${lakespec.project}", project))

    def run_file(self, path: str) -> None:
        for statement in self.statements(path):
            self.spark.sql(statement).collect()

    def exists(self, name: str) -> bool:
        return self.spark.catalog.tableExists(quoted(name))

    def properties(self, name: str) -> dict[str, str]:
        return {row[0]: row[1] for row in self.spark.sql(f"SHOW TBLPROPERTIES {quoted(name)}").collect()}

    def ddl(self) -> None:
        """Creates what is missing. It migrates nothing, because that needs a plan that somebody has reviewed."""
        definitions = self.manifest["definitions"]
        for each in definitions:
            if "renamedFrom" in each and self.exists(each["renamedFrom"]) and not self.exists(each["object"]):
                raise behind_spec(each, f"it is still named {each['renamedFrom']}")
        for each in definitions:
            for reference in self.missing(each):
                self.run(reference)
            if each["kind"] in ("TABLE", "ADDITION"):
                self.require_as_defined(each)

    def missing(self, definition: dict[str, Any]) -> list[str]:
        name, sql = definition["object"], definition["sql"]
        if definition["kind"] in ("SCHEMA", "FUNCTION") or not self.exists(name):
            return sql
        properties = self.properties(name)
        if definition["kind"] == "ADDITION":
            return [] if definition["marks"].keys() <= properties.keys() else sql
        # An interrupted task may have created the table without its CHECK constraints.
        checks = [add for check, add in zip(definition["checks"], sql[1:]) if check["property"] not in properties]
        return checks if checks and self.spark.table(quoted(name)).isEmpty() else []

    def require_as_defined(self, definition: dict[str, Any]) -> None:
        name = definition["object"]
        if definition["columns"]:
            wanted = self.spark.createDataFrame([], ", ".join(definition["columns"]))
            if shape(self.spark.table(quoted(name))) != shape(wanted):
                raise behind_spec(definition, "its columns differ")
        properties = self.properties(name)
        for key, value in definition["marks"].items():
            if properties.get(key) not in (value, "*********(redacted)"):
                raise behind_spec(definition, f"its `{key}` differs")
        checks = {key for key in properties if key.startswith("delta.constraints.")}
        if definition["kind"] == "TABLE" and checks != {check["property"] for check in definition["checks"]}:
            raise behind_spec(definition, "its CHECK constraints differ")

    def assertions(self) -> None:
        """Checks views, keys and assertions. Only what says ON VIOLATION FAIL UPDATE fails the task."""
        start = datetime.now(timezone.utc)
        results, failed = [], []
        for flow in self.manifest["flows"]:
            for expectation, violations in self.violations_in_view(flow):
                status = "failed" if violations is None else "violated" if violations else "ok"
                results.append((flow["entity"], "expectation", expectation["name"], status, violations))
                if status != "ok" and expectation["action"] == "FAIL":
                    failed.append(f"the expectation `{expectation['name']}` of {flow['entity']}: {status}")
            for key in flow.get("keys", []):
                rows = self.first_row(key["sql"], flow["redactsErrors"])
                status = "failed" if rows is None else "violated" if rows else "ok"
                results.append((flow["entity"], "key", key["name"], status, rows[0][-1] if rows else 0))
        for assertion in self.manifest["assertions"]:
            rows = self.first_row(assertion["query"] + "#1", assertion["redactsErrors"])
            status = "failed" if rows is None else "ok" if rows[0][0] else "violated"
            results.append((None, "assertion", assertion["name"], status, None))
            if status == "violated":
                self.explain(assertion)
            if status != "ok" and "\n-- lakespec: fail unless true\n" in self.statements(assertion["query"])[0]:
                failed.append(f"the assertion `{assertion['name']}` " + ("does not hold" if rows else "cannot be checked"))
        for entity, kind, name, status, _ in results:
            print(f"{kind} {name}{f' of {entity}' if entity else ''}: {status}")
        self.record(results, start)
        if failed:
            raise SystemExit("\n".join(failed))

    def violations_in_view(self, flow: dict[str, Any]) -> list[tuple[dict[str, Any], int | None]]:
        """The query gives the number of all rows, and then the passed, failed and NULL ones of each expectation."""
        checked = flow["audit"]["checked"] if flow["kind"] == "VIEW" and "audit" in flow else []
        rows = self.first_row(flow["audit"]["sql"], flow["redactsErrors"]) if checked else None
        return [(each, rows[0][0] - rows[0][1 + 3 * at] if rows else None) for at, each in enumerate(checked)]

    def explain(self, assertion: dict[str, Any]) -> None:
        """Prints a row for each violated part of an assertion, without the columns that its statement hides."""
        for number, statement in enumerate(self.statements(assertion["query"])[1:], 2):
            hidden = statement.partition("if the assertion is violated")[2].partition("\n")[0]
            for row in self.first_row(f"{assertion['query']}#{number}", assertion["redactsErrors"]) or []:
                shown = {
                    name: value
                    for name, value in row.asDict().items()
                    if not hidden or (name.isidentifier() and f"'{name.lower()}'" not in hidden)
                }
                print(f"assertion {assertion['name']} is violated by {shown}")

    def first_row(self, reference: str, sensitive: bool) -> list[Any] | None:
        """A list of at most one row, or None if the query fails. Spark's message may quote a value."""
        try:
            return self.run(reference).take(1)
        except PySparkException as failure:
            print(f"cannot run {reference}: {failure.getCondition() if sensitive else failure}")
            return None

    def record(self, results: list[tuple[Any, ...]], start: datetime) -> None:
        log = self.manifest["log"]
        *create, insert = self.statements(log["sql"])
        run = (str(uuid.uuid4()), start, log["lake"])
        columns = "run_id STRING, run_at TIMESTAMP, lake STRING, entity STRING, kind STRING, name STRING, status STRING"
        counts = self.spark.createDataFrame([run + each for each in results], columns + ", failed_rows BIGINT")
        try:
            for statement in create:
                self.spark.sql(statement)
            # The statement reads every column of the table, and these results fill only some.
            empty = self.spark.table(quoted(log["table"])).limit(0)
            empty.unionByName(counts, allowMissingColumns=True).createOrReplaceTempView("run_counts")
            self.spark.sql(insert)
        except PySparkException as failure:
            print(f"warning: the results of this run are not in {log['table']}: {failure}")


def quoted(name: str) -> str:
    return ".".join(f"`{part}`" for part in name.split("."))


def shape(table: DataFrame) -> list[tuple[str, str, bool]]:
    """Spark shows a column of text with or without its length, so the length is not compared."""
    return [
        (column.name, re.sub(r"(var)?char\(\d+\)", "string", column.dataType.simpleString()), column.nullable)
        for column in table.schema
    ]


def behind_spec(definition: dict[str, Any], how: str) -> SystemExit:
    return SystemExit(
        f"{definition['object']} is behind the spec: {how}\n"
        "hint: migrate it with `lakespec apply`, or with the script from `lakespec plan --from`"
    )


def main(task: str, folder: str, catalog: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    spark.conf.set("spark.sql.ansi.enabled", "true")
    spark.catalog.setCurrentCatalog(catalog)
    job = Job(spark, Path(folder))
    if task == "ddl":
        job.ddl()
    elif task == "assertions":
        job.assertions()
    else:
        job.run_file(f"{task}.sql")


if __name__ == "__main__":
    main(*sys.argv[1:])
