// The tokens of a spec and of the SQL inside it. Strings and comments follow Spark's rules.
// Every character ends up in a token, so that SQL can be cut out and put together again exactly.
lexer grammar LakeLexer;

options { caseInsensitive = true; }

// No keyword is reserved: see `keyword` in LakeParser.g4.
ALWAYS: 'ALWAYS';
APPLICATION: 'APPLICATION';
ARRAY: 'ARRAY';
AS: 'AS';
ASSERTION: 'ASSERTION';
AT: 'AT';
AUTO: 'AUTO';
BACKFILL: 'BACKFILL';
BLOOMFILTER: 'BLOOMFILTER';
BY: 'BY';
CASE: 'CASE';
CHECK: 'CHECK';
CLUSTER: 'CLUSTER';
COLLATE: 'COLLATE';
COLUMNS: 'COLUMNS';
COMMENT: 'COMMENT';
CONFIDENTIALITY: 'CONFIDENTIALITY';
CONFORM: 'CONFORM';
CONSTRAINT: 'CONSTRAINT';
COPY: 'COPY';
DECLASSIFIED: 'DECLASSIFIED';
DEFAULT: 'DEFAULT';
DELETE: 'DELETE';
DROP: 'DROP';
END: 'END';
ENTITY: 'ENTITY';
ENVIRONMENT: 'ENVIRONMENT';
ERROR: 'ERROR';
EXPECT: 'EXPECT';
EXTERNAL: 'EXTERNAL';
FAIL: 'FAIL';
FAILS: 'FAILS';
FILE: 'FILE';
FILES: 'FILES';
FILTER: 'FILTER';
FLAG: 'FLAG';
FLOW: 'FLOW';
FOREIGN: 'FOREIGN';
FORMAT: 'FORMAT';
FROM: 'FROM';
FUNCTION: 'FUNCTION';
GENERATED: 'GENERATED';
GIVEN: 'GIVEN';
GRANT: 'GRANT';
GROUP: 'GROUP';
HISTORY: 'HISTORY';
IDENTITY: 'IDENTITY';
IGNORE: 'IGNORE';
IMPORT: 'IMPORT';
INCREMENT: 'INCREMENT';
INTERVAL: 'INTERVAL';
INTO: 'INTO';
IS: 'IS';
KEY: 'KEY';
LAKE: 'LAKE';
LAYER: 'LAYER';
LIKE: 'LIKE';
LOADING: 'LOADING';
LOCATION: 'LOCATION';
MACRO: 'MACRO';
MAP: 'MAP';
MASK: 'MASK';
MERGE: 'MERGE';
NO: 'NO';
NOT: 'NOT';
NULL: 'NULL';
ON: 'ON';
ONCE: 'ONCE';
OPTIONS: 'OPTIONS';
PARTITIONED: 'PARTITIONED';
PATH: 'PATH';
PATTERN: 'PATTERN';
PRIMARY: 'PRIMARY';
PRIVATE: 'PRIVATE';
QUARANTINE: 'QUARANTINE';
READS: 'READS';
REFERENCES: 'REFERENCES';
REFRESH: 'REFRESH';
RENAMED: 'RENAMED';
REPAIR: 'REPAIR';
RETURNS: 'RETURNS';
ROW: 'ROW';
ROWS: 'ROWS';
SENSITIVE: 'SENSITIVE';
SEQUENCE: 'SEQUENCE';
SET: 'SET';
SNAPSHOT: 'SNAPSHOT';
SOURCE: 'SOURCE';
SPLIT: 'SPLIT';
START: 'START';
STRUCT: 'STRUCT';
SUBJECT: 'SUBJECT';
TABLE: 'TABLE';
TAGS: 'TAGS';
TBLPROPERTIES: 'TBLPROPERTIES';
TEMPLATE: 'TEMPLATE';
TEST: 'TEST';
TIER: 'TIER';
TIME: 'TIME';
TO: 'TO';
TYPE: 'TYPE';
UNCHECKED: 'UNCHECKED';
UNIQUE: 'UNIQUE';
UPDATE: 'UPDATE';
UPDATES: 'UPDATES';
USE: 'USE';
VALUES: 'VALUES';
VERSION: 'VERSION';
VIEW: 'VIEW';
VIOLATION: 'VIOLATION';
WHEN: 'WHEN';
WITH: 'WITH';
WITHOUT: 'WITHOUT';
ZONE: 'ZONE';
ZORDER: 'ZORDER';

LEFT_PAREN: '(';
RIGHT_PAREN: ')';
LESS: '<';
GREATER: '>';
COMMA: ',';
DOT: '.';
COLON: ':';
SEMICOLON: ';';
EQUALS: '=';
MINUS: '-';

STRING
  : '\'' (~['\\] | '\\' . | '\'\'')* '\''
  | '"' (~["\\] | '\\' . | '""')* '"'
  | 'R\'' ~'\''* '\''
  | 'R"' ~'"'* '"'
  ;
BACKQUOTED: '`' (~'`' | '``')* '`';
NUMBER: [0-9]+;
WORD options { caseInsensitive = false; }: [\p{L}\p{N}\p{M}_]+;

SPACE: [\p{White_Space}]+ -> channel(HIDDEN);
LINE_COMMENT: '--' ('\\\n' | ~[\r\n])* -> channel(HIDDEN);
COMMENT_START: '/*' -> more, pushMode(IN_COMMENT);

// Operators are single characters here; Spark's parser puts them together. A quote that reaches
// this rule was never closed.
SYMBOL: .;

mode IN_COMMENT;
BLOCK_COMMENT: '*/' -> channel(HIDDEN), popMode;
NESTED_START: '/*' -> more, pushMode(IN_NESTED_COMMENT);
COMMENT_TEXT: . -> more;

mode IN_NESTED_COMMENT;
NESTED_END: '*/' -> more, popMode;
DEEPER_START: '/*' -> more, pushMode(IN_NESTED_COMMENT);
NESTED_TEXT: . -> more;
