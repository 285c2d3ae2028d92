// One statement of a spec. A file is split at `;` before it is parsed, so that a syntax error
// affects only one statement. A template's body is parsed where it is used.
// Here an expression or a query is any sequence of tokens with balanced parentheses. Spark's own
// parser reads it later.
parser grammar LakeParser;

options { tokenVocab = LakeLexer; }

singleStatement: statement EOF;

statement
  : LAKE name                                                                         #lake
  | IMPORT dottedName                                                                 #importLibrary
  | ENVIRONMENT name properties?                                                      #environment
  | LAYER name layerClause*                                                           #layer
  | SOURCE name TYPE name                                                             #source
  | CONNECTION name KAFKA '(' (setting (',' setting)* ','?)? ')'                      #connection
  | MACRO name '(' (name (',' name)* ','?)? ')' AS expression                         #macro
  | ENTITY dottedName ('(' item (',' item)* ','? ')')? entityClause* (AS sql)?        #entity
  | VIEW dottedName ('(' item (',' item)* ','? ')')? viewClause* AS sql               #view
  | PRIVATE VIEW dottedName AS sql                                                    #privateView
  | FLOW name INTO dottedName (ONCE renamedFrom? | renamedFrom ONCE?)? AS sql         #flow
  | SINK name destination sinkClause* AS sql                                          #sink
  | EXTERNAL FUNCTION dottedName '(' (type (',' type)* ','?)? ')' RETURNS type        #externalFunction
  | EXTERNAL dottedName '(' column (',' column)* ','? ')'                             #external
  | ASSERTION name CHECK expression (ON VIOLATION FAIL UPDATE)?                       #assertion
  | COLUMNS name '(' item (',' item)* ','? ')'                                        #columnGroup
  | TEMPLATE name '(' (name (',' name)* ','?)? ')' AS expression                      #template
  | USE name '(' (argument (',' argument)* ','?)? ')'                                 #use
  | TEST name (AT string)? testStep+                                                  #test
  ;

argument: '(' sql? ')' | name? string | dottedName | integer ('.' (NUMBER | WORD))?;

testStep
  : GIVEN dottedName names? testRows                                                  #given
  | EXPECT dottedName names? testRows                                                 #expectRows
  | EXPECT dottedName FAILS name                                                      #expectFailure
  ;

testRows: VALUES expression (',' expression)* ','? | AS expression | FILE string | NO ROWS;

layerClause
  : FILES                                                                             #files
  | TIER name                                                                         #tier
  | READS '(' (name (',' name)* ','?)? ')'                                            #reads
  | PATH string                                                                       #path
  | ERROR PATH string                                                                 #errorPath
  | (comment | tableProperties | grant)                                               #sharedLayerClause
  ;

viewClause: comment | confidentiality | grant;

destination: TO (name TOPIC string | dottedName);
sinkClause: comment | confidentiality;

entityClause
  : LOCATION string                                                                   #location
  | SOURCE name (APPLICATION name)?                                                   #fromSource
  | LOADING name                                                                      #loading
  | VERSION NUMBER                                                                    #version
  | GROUP name                                                                        #group
  | PARTITIONED BY names                                                              #partitionedBy
  | PARTITIONED BY PATTERN string                                                     #partitionedByPattern
  | CLUSTER BY (dottedNames | AUTO)                                                   #clusterBy
  | ZORDER BY dottedNames                                                             #zorderBy
  | BLOOMFILTER names                                                                 #bloomFilter
  | FORMAT name (OPTIONS properties)?                                                 #fileFormat
  | FROM name TOPIC (PATTERN? string | '(' string (',' string)* ','? ')')             #fromTopic
  | COPY FROM dottedName                                                              #copyFrom
  | CONFORM action?                                                                   #conform
  | QUARANTINE TO quarantineMode=(TABLE | FLAG | SPLIT)                               #quarantineTo
  | UNCHECKED READS dottedNames                                                       #uncheckedReads
  | MERGE BY keys=names
    ((SEQUENCE BY sequence=names (DELETE WHEN expression)? (IGNORE NULL UPDATES)?
      | SNAPSHOT BY '(' snapshot=name ')')
    (HISTORY (ON tracked=names)?)?)?                                                  #mergeBy
  | REFRESH BY names                                                                  #refreshBy
  | ROW FILTER expression                                                             #rowFilter
  | (comment | tableProperties | tags | renamedFrom | confidentiality | grant)        #sharedEntityClause
  ;

item
  : CONSTRAINT name CHECK expression                                                  #check
  | CONSTRAINT name EXPECT expression action?                                         #expectation
  | (CONSTRAINT name)? key                                                            #keyItem
  | REPAIR name WHEN expression SET assignment (',' assignment)*                      #repair
  | LIKE dottedName (AS WORD)?                                                        #likeItem
  | column                                                                            #columnItem
  | name columnOption*                                                                #untypedItem
  ;

assignment: name '=' expression;

key
  : PRIMARY KEY names
  | UNIQUE names
  | FOREIGN KEY names REFERENCES dottedName names?
  ;

action: ON VIOLATION (DROP ROW | FAIL UPDATE | QUARANTINE);

column: name type columnOption*;

columnOption
  : DEFAULT defaultValue                                                              #defaultOption
  | GENERATED ALWAYS AS expression                                                    #generated
  | GENERATED (ALWAYS | BY DEFAULT) AS IDENTITY
    ('(' (START WITH first=integer)? (INCREMENT BY step=integer)? ')')?               #identity
  | FORMAT string                                                                     #valueFormat
  | BACKFILL (FROM type)? expression                                                  #backfill
  | SENSITIVE                                                                         #sensitive
  | DECLASSIFIED                                                                      #declassified
  | SUBJECT name                                                                      #subject
  | MASK expression                                                                   #mask
  | (CONSTRAINT name)? (PRIMARY KEY | (FOREIGN KEY)? REFERENCES dottedName names?)    #columnKey
  | (notNull | comment | tags | renamedFrom)                                          #sharedColumnOption
  ;

// The match is non-greedy: the value ends as soon as the remaining tokens parse as column options.
defaultValue: (IS NOT NULL | '(' sql? ')' | ~('(' | ')' | ','))+?;

type
  : ARRAY '<' type '>'                                                                #arrayType
  | MAP '<' type ',' type '>'                                                         #mapType
  | STRUCT '<' (field (',' field)* ','?)? '>'                                         #structType
  | (INTERVAL (WORD (TO WORD)?)?
    | (WORD | TIME) ('(' NUMBER (',' NUMBER)? ')')? (WITHOUT TIME ZONE)? (COLLATE name)?)  #simpleType
  ;

field: name ':'? type (notNull | comment | renamedFrom)*;

notNull: NOT NULL;
comment: COMMENT string;
renamedFrom: RENAMED FROM dottedName;
confidentiality: CONFIDENTIALITY name;
tableProperties: TBLPROPERTIES properties;
tags: TAGS properties;
grant: GRANT privilege (',' privilege)* ','? TO string;
privilege: name+?;

properties: '(' (property (',' property)* ','?)? ')';
property: (dottedName | string) '=' value;
setting: (dottedName | string) '=' (SECRET secret=string | value);
value: string | integer ('.' NUMBER)? | name;

expression: '(' sql ')';
sql: ('(' sql? ')' | ~('(' | ')'))+;

names: '(' name (',' name)* ','? ')';
dottedNames: '(' dottedName (',' dottedName)* ','? ')';
dottedName: name ('.' name)*;
name: WORD | BACKQUOTED | keyword;
string: STRING+;
integer: '-'? NUMBER;

keyword
  : ALWAYS | APPLICATION | ARRAY | AS | ASSERTION | AT | AUTO | BACKFILL | BLOOMFILTER | BY | CASE
  | CHECK | CLUSTER | COLLATE | COLUMNS | COMMENT | CONFIDENTIALITY | CONFORM | CONNECTION
  | CONSTRAINT | COPY | DECLASSIFIED | DEFAULT | DELETE | DROP | END | ENTITY | ENVIRONMENT
  | ERROR | EXPECT | EXTERNAL | FAIL | FAILS | FILE | FILES | FILTER | FLAG | FLOW | FOREIGN
  | FORMAT | FROM | FUNCTION | GENERATED | GIVEN | GRANT | GROUP | HISTORY | IDENTITY | IGNORE
  | IMPORT | INCREMENT | INTERVAL | INTO | IS | KAFKA | KEY | LAKE | LAYER | LIKE | LOADING
  | LOCATION | MACRO | MAP | MASK | MERGE | NO | NOT | NULL | ON | ONCE | OPTIONS | PARTITIONED
  | PATH | PATTERN | PRIMARY | PRIVATE | QUARANTINE | READS | REFERENCES | REFRESH | RENAMED
  | REPAIR | RETURNS | ROW | ROWS | SECRET | SENSITIVE | SEQUENCE | SET | SINK | SNAPSHOT | SOURCE
  | SPLIT | START | STRUCT | SUBJECT | TABLE | TAGS | TBLPROPERTIES | TEMPLATE | TEST | TIER
  | TIME | TO | TOPIC | TYPE | UNCHECKED | UNIQUE | UPDATE | UPDATES | USE | VALUES | VERSION
  | VIEW | VIOLATION | WHEN | WITH | WITHOUT | ZONE | ZORDER
  ;
