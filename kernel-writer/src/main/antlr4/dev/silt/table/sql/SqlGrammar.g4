// The part of Spark's SQL that Silt reads. Chains are loops, so that only brackets make the parser recurse.
grammar SqlGrammar;

options { caseInsensitive = true; }

// The lexer reads these as a WORD, and Keywords tells them apart in statements only. So they cost a lone expression
// nothing to lex, and are plain names there. AS_OF_KIND is the word VERSION or TIMESTAMP before AS OF.
tokens {
    ADD, AFTER, ALL, ALTER, APPLY, AS_OF_KIND, BY, CHANGE, CHECK, CLUSTER, COLUMN, COLUMNS, CONSTRAINT, CONVERT, CREATE,
    DELETE, DESCRIBE, DETAIL, DROP, DRY, EVOLUTION, EXCEPT, EXISTS, EXPLAIN, FILTER, FOR, FULL, GROUP, HAVING,
    HISTORY, IF, INSERT, INTERSECT, INTO, JOIN, LIMIT, LOCATION, MATCHED, MERGE, NAME, NONE, OF, OFFSET, ON,
    OPTIMIZE, ORDER, OVERWRITE, PARTITION, PARTITIONED, PURGE, RENAME, REORG, REPLACE, RESTORE, RETAIN, RUN, SCHEMA,
    SELECT, SET, SHOW, SOURCE, TABLE, TARGET, TBLPROPERTIES, TEMP, TEMPORARY, TYPE, UNION, UNSET, UPDATE, USING,
    VACUUM, VALUES, VIEW, WHERE, WITH, ZORDER
}

wholeStatement  : statement EOF ;
wholeExpression : expression EOF ;
wholeType       : type EOF ;
wholeSchema     : field (',' field)* EOF ;
wholeColumns    : path (',' path)* EOF ;
wholeSortKeys   : sortKey (',' sortKey)* EOF ;
wholeAssignments: assignment (',' assignment)* EOF ;

statement
    : EXPLAIN? query                                                                        # queryStatement
    | (CREATE (OR REPLACE)? | REPLACE) TABLE (IF NOT EXISTS)? table ('(' field (',' field)* ')')?
        tableOption* (AS query)?                                                            # createTable
    | CREATE (OR REPLACE)? (TEMP | TEMPORARY) VIEW anyName names? AS query                  # createView
    | DROP (TABLE | VIEW) (IF EXISTS)? table                                                # drop
    | ALTER TABLE table change                                                              # alter
    | INSERT (INTO | OVERWRITE) TABLE? table (PARTITION '(' assignment (',' assignment)* ')')?
        (names | BY NAME)? (REPLACE where)? query                                           # insert
    | MERGE (WITH SCHEMA EVOLUTION)? INTO table alias? USING relation ON expression mergeClause+ # merge
    | UPDATE table alias? SET setting (',' setting)* where?                                 # update
    | DELETE FROM table alias? where?                                                       # delete
    | OPTIMIZE table FULL? where? (ZORDER BY (paths | '(' paths ')'))?                      # optimize
    | REORG TABLE table where? APPLY '(' PURGE ')'                                          # reorg
    | VACUUM table FULL? (RETAIN NUMBER WORD)? (DRY RUN)?                                   # vacuum
    | RESTORE TABLE? table TO? asOf                                                         # restore
    | (DESCRIBE | DESC) (HISTORY table (LIMIT expression)? | (DETAIL | TABLE)? table)       # describe
    | SHOW TBLPROPERTIES table                                                              # showProperties
    | CONVERT TO WORD table (PARTITIONED BY '(' field (',' field)* ')')?                    # convert
    ;

tableOption
    : USING WORD
    | PARTITIONED BY '(' partitionColumn (',' partitionColumn)* ')'
    | CLUSTER BY '(' paths ')'
    | LOCATION STRING
    | COMMENT STRING
    | TBLPROPERTIES properties
    ;

partitionColumn : anyName type? ;
properties      : '(' property (',' property)* ')' ;
property        : propertyKey '='? content=(STRING | NUMBER | TRUE | FALSE) ;
propertyKey     : STRING | path ;

change
    : SET TBLPROPERTIES properties                                                          # setProperties
    | UNSET TBLPROPERTIES (IF EXISTS)? '(' propertyKey (',' propertyKey)* ')'               # unsetProperties
    | ADD CONSTRAINT anyName CHECK '(' expression ')'                                       # addConstraint
    | DROP CONSTRAINT (IF EXISTS)? anyName                                                  # dropConstraint
    | ADD (COLUMN | COLUMNS) ('(' newColumn (',' newColumn)* ')' | newColumn (',' newColumn)*) # addColumns
    | DROP (COLUMN | COLUMNS) (paths | '(' paths ')')                                       # dropColumns
    | RENAME COLUMN path TO anyName                                                         # renameColumn
    | (ALTER | CHANGE) COLUMN? path (TYPE type | COMMENT STRING | DROP NOT NULL | position) # alterColumn
    | CLUSTER BY (NONE | '(' paths ')')                                                     # clusterBy
    ;

newColumn : (anyName '.')* field position? ;
position  : FIRST | AFTER anyName ;

mergeClause : WHEN NOT? MATCHED (BY (SOURCE | TARGET))? (AND expression)? THEN mergeAction ;
mergeAction
    : DELETE
    | UPDATE SET ('*' | setting (',' setting)*)
    | INSERT ('*' | '(' paths ')' VALUES '(' expression (',' expression)* ')')
    ;
setting : path '=' expression ;

query
    : (WITH namedQuery (',' namedQuery)*)? queryTerm union*
        (ORDER BY ordering (',' ordering)*)? (LIMIT (ALL | limit=expression))? (OFFSET offset=expression)?
    ;
namedQuery : anyName names? AS '(' query ')' ;
union      : UNION (ALL | DISTINCT)? queryTerm ;
queryTerm  : select | values | '(' query ')' ;
ordering   : expression direction ;

select
    : SELECT (DISTINCT | ALL)? selectItem (',' selectItem)* (FROM relation (',' relation)*)? where?
        (GROUP BY keys+=expression (',' keys+=expression)*)? (HAVING having=expression)?
    ;
selectItem : (anyName '.')* '*' (EXCEPT '(' paths ')')? | expression alias? ;
where      : WHERE expression ;

relation
    : values
    | ('(' query ')' | WORD '(' expression (',' expression)* ')' | table asOf?) (alias names?)?
    ;
values : VALUES row (',' row)* (alias names?)? ;
row    : '(' expression (',' expression)* ')' | minus='-'? NUMBER | STRING ;
table  : path | STRING ;
asOf   : FOR? AS_OF_KIND AS OF value ;
alias  : AS anyName | bareAlias ;
names  : '(' anyName (',' anyName)* ')' ;
paths  : path (',' path)* ;

sortKey    : path direction ;
direction  : (ASC | DESC)? (NULLS (FIRST | LAST))? ;
assignment : path ('=' expression)? ;
path       : anyName ('.' anyName)* ;

field       : anyName ':'? type fieldOption* ;
fieldOption : NOT NULL | COMMENT STRING | GENERATED ALWAYS AS '(' expression ')' ;

type
    : ARRAY '<' type '>'                        # arrayType
    | MAP '<' type ',' type '>'                 # mapType
    | STRUCT '<' field (',' field)* '>'         # structType
    | WORD ('(' NUMBER (',' NUMBER)? ')')?      # namedType
    ;

expression  : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation    : nots+=(NOT | '!')* value predicate? ;

predicate
    : NOT? BETWEEN value AND value                              # between
    | NOT? IN '(' expression (',' expression)* ')'              # in
    | NOT? kind=(LIKE | ILIKE | RLIKE) value (ESCAPE STRING)?   # like
    | IS NOT? kind=(NULL | TRUE | FALSE | UNKNOWN)              # is
    | IS NOT? DISTINCT FROM value                               # distinctFrom
    ;

// ExpressionBuilder gives these operators their precedence.
value
    : operand (operators+=('*' | '/' | '%' | DIV | '+' | '-' | '||' | '&' | '^' | '|'
        | '=' | '==' | '!=' | '<>' | '<' | '<=' | '>' | '>=' | '<=>') operand)*
    ;

operand : signs+=('-' | '+')* primary suffix* ;
suffix  : '[' expression ']' | '.' anyName | '::' type ;

primary
    : NUMBER                                                    # number
    | STRING+                                                   # string
    | (NULL | TRUE | FALSE)                                     # keyword
    | PARAMETER                                                 # parameter
    | INTERVAL (STRING (WORD (TO WORD)?)? | intervalPart+)      # interval
    | WORD STRING                                               # typedLiteral
    | CASE subject=expression? when+ (ELSE otherwise=expression)? END # case
    | (CAST | TRY_CAST) '(' expression AS type ')'              # cast
    | EXTRACT '(' WORD FROM value ')'                           # extract
    | name '(' (star='*' | DISTINCT? expression (',' expression)*)? ')'
        (FILTER '(' where ')')?                                 # function
    | name                                                      # column
    | '(' expression (',' expression)* ')'                      # brackets
    ;

when         : WHEN expression THEN expression ;
intervalPart : (minus='-' | '+')? NUMBER WORD ;

name
    : WORD | QUOTED_NAME | ALWAYS | ARRAY | AS | ASC | BETWEEN | COMMENT | DESC | DISTINCT | DIV | END | ESCAPE | EXTRACT
    | FIRST | FROM | GENERATED | ILIKE | IN | INTERVAL | IS | LAST | LIKE | MAP | NULLS | RLIKE | STRUCT | TO | UNKNOWN
    | EXCEPT | FOR | GROUP | HAVING | INTERSECT | JOIN | LIMIT | OFFSET | ON | ORDER | SET | UNION | USING | WHERE
    | plainKeyword
    ;

bareAlias : WORD | QUOTED_NAME | COMMENT | FIRST | LAST | plainKeyword ;

plainKeyword
    : ADD | AFTER | ALL | ALTER | APPLY | BY | CHANGE | CHECK | CLUSTER | COLUMN | COLUMNS | CONSTRAINT | CONVERT | CREATE
    | DELETE | DESCRIBE | DETAIL | DROP | DRY | EVOLUTION | EXISTS | EXPLAIN | FILTER | FULL | HISTORY | IF | INSERT
    | INTO | LOCATION | MATCHED | MERGE | NAME | NONE | OF | OPTIMIZE | OVERWRITE | PARTITION | PARTITIONED | PURGE
    | RENAME | REORG | REPLACE | RESTORE | RETAIN | RUN | SCHEMA | SHOW | SOURCE | TABLE | TARGET | TBLPROPERTIES
    | TEMP | TEMPORARY | TYPE | UNSET | UPDATE | VACUUM | VALUES | VIEW | WITH | ZORDER
    ;

anyName : name | AND | CASE | CAST | ELSE | FALSE | NOT | NULL | OR | SELECT | THEN | TRUE | TRY_CAST | WHEN ;

ALWAYS: 'always';
AND: 'and';
ARRAY: 'array';
AS: 'as';
ASC: 'asc';
BETWEEN: 'between';
CASE: 'case';
CAST: 'cast';
COMMENT: 'comment';
DESC: 'desc';
DISTINCT: 'distinct';
DIV: 'div';
ELSE: 'else';
END: 'end';
ESCAPE: 'escape';
EXTRACT: 'extract';
FALSE: 'false';
FIRST: 'first';
FROM: 'from';
GENERATED: 'generated';
ILIKE: 'ilike';
IN: 'in';
INTERVAL: 'interval';
IS: 'is';
LAST: 'last';
LIKE: 'like';
MAP: 'map';
NOT: 'not';
NULL: 'null';
NULLS: 'nulls';
OR: 'or';
RLIKE: 'rlike' | 'regexp';
STRUCT: 'struct';
THEN: 'then';
TO: 'to';
TRUE: 'true';
TRY_CAST: 'try_cast';
UNKNOWN: 'unknown';
WHEN: 'when';

PARAMETER   : '?' ;
NUMBER      : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('e' [+-]? [0-9]+)? ([lsyfd] | 'bd')? ;
STRING      : '\'' (~['\\] | '\\' . | '\'\'')* '\''
            | '"' (~["\\] | '\\' . | '""')* '"'
            | 'r\'' ~'\''* '\''
            | 'r"' ~'"'* '"' ;
WORD options { caseInsensitive = false; } : [\p{L}0-9_]+ ;
QUOTED_NAME : '`' (~'`' | '``')+ '`' ;
SKIPPED     : ([ \t\r\n\f\u00a0\ufeff]+ | '--' ~[\r\n]* | BLOCK) -> skip ;

// Spark nests comments, so one with a second /* inside would end elsewhere there. It is left to the parser to refuse.
fragment BLOCK : '/*' (~[*/] | '*'+ ~[*/] | '/'+ ~[*/])* '*'+ '/' ;

// Left to the parser, whose error names the place.
OTHER : . ;
