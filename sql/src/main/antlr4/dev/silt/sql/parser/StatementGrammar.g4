// The statements and queries of Spark's SQL that Silt runs. The rules for expressions and types come from kernel-writer.
grammar StatementGrammar;

options { caseInsensitive = true; }

import SharedRules;

// The lexer reads these as a WORD, and Keywords tells them apart, which keeps the lexer small and quick to load.
// AS_OF_KIND is the word VERSION or TIMESTAMP before AS OF.
tokens {
    ADD, AFTER, ALL, ALTER, APPLY, AS_OF_KIND, BY, CHANGE, CHECK, CLONE, CLUSTER, COLUMN, COLUMNS, CONSTRAINT, CONVERT,
    CREATE, DEEP, DELETE, DESCRIBE, DETAIL, DROP, DRY, EVOLUTION, EXCEPT, EXISTS, EXPLAIN, EXPLODE, EXPLODE_OUTER, FEATURE, FOR, FULL, GROUP, HAVING,
    HISTORY, IF, INSERT, INTERSECT, INTO, JOIN, LIMIT, LOCATION, MATCHED, MERGE, NAME, NONE, OF, OFFSET, ON,
    OPTIMIZE, ORDER, OVER, OVERWRITE, PARTITION, PARTITIONED, PARTITIONS, PURGE, RENAME, REORG, REPLACE, RESTORE, RETAIN,
    ROW_NUMBER, RUN, SCHEMA, SELECT, SET, SHOW, SOURCE, TABLE, TARGET, TBLPROPERTIES, TEMP, TEMPORARY, TRUNCATE, TYPE, UNION,
    UNSET, UPDATE, USING, VACUUM, VALUES, VIEW, WITH, ZORDER,
    CATALOG, CATALOGS, DATABASE, DATABASES, SCHEMAS, TABLES, USE
}

wholeStatement : statement EOF ;

statement
    : EXPLAIN? query                                                                        # queryStatement
    | (CREATE (OR REPLACE)? | REPLACE) TABLE (IF NOT EXISTS)? table ('(' field (',' field)* ')' | original)?
        tableOption* (AS query)?                                                            # createTable
    | CREATE (OR REPLACE)? (TEMP | TEMPORARY) VIEW anyName names? AS query                  # createView
    | DROP (TABLE | VIEW) (IF EXISTS)? table                                                # drop
    | ALTER TABLE table change                                                              # alter
    | with? INSERT (INTO | OVERWRITE) TABLE? table (PARTITION '(' assignment (',' assignment)* ')')?
        (names | BY NAME)? (REPLACE where)? query                                           # insert
    | with? MERGE (WITH SCHEMA EVOLUTION)? INTO table alias? USING relation ON expression mergeClause+ # merge
    | UPDATE table alias? SET setting (',' setting)* where?                                 # update
    | DELETE FROM table alias? where?                                                       # delete
    | TRUNCATE TABLE table                                                                  # truncate
    | OPTIMIZE table FULL? where? (ZORDER BY (paths | '(' paths ')'))?                      # optimize
    | REORG TABLE table where? APPLY '(' PURGE ')'                                          # reorg
    | VACUUM table FULL? (RETAIN NUMBER WORD)? (DRY RUN)?                                   # vacuum
    | RESTORE TABLE? table TO? asOf                                                         # restore
    | (DESCRIBE | DESC) (HISTORY table (LIMIT expression)? | (DETAIL | TABLE)? table)       # describe
    | SHOW TBLPROPERTIES table                                                              # showProperties
    | SHOW COLUMNS (IN | FROM) table                                                        # showColumns
    | SHOW PARTITIONS table                                                                 # showPartitions
    | USE (CATALOG | SCHEMA | DATABASE)? path                                               # use
    | CREATE (SCHEMA | DATABASE) (IF NOT EXISTS)? path                                      # createSchema
    | SHOW (CATALOGS | (SCHEMAS | DATABASES | TABLES) ((IN | FROM) path)?) (LIKE STRING)?   # showNames
    | CONVERT TO WORD table (PARTITIONED BY '(' field (',' field)* ')')?                    # convert
    ;

original : DEEP? CLONE table asOf? | LIKE table ;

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
    | DROP FEATURE (anyName | STRING)                                                       # dropFeature
    | ADD (COLUMN | COLUMNS) ('(' newColumn (',' newColumn)* ')' | newColumn (',' newColumn)*) # addColumns
    | DROP (COLUMN | COLUMNS) (paths | '(' paths ')')                                       # dropColumns
    | RENAME COLUMN path TO anyName                                                         # renameColumn
    | (ALTER | CHANGE) COLUMN? path (SET DEFAULT expression | DROP DEFAULT)                 # changeDefault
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
    : with? queryTerm union*
        (ORDER BY ordering (',' ordering)*)? (LIMIT (ALL | limit=expression))? (OFFSET offset=expression)?
    ;
with       : WITH namedQuery (',' namedQuery)* ;
namedQuery : anyName names? AS '(' query ')' ;
union      : UNION (ALL | DISTINCT)? queryTerm ;
queryTerm  : select | values | '(' query ')' ;
ordering   : expression direction ;

select
    : SELECT (DISTINCT | ALL)? selectItem (',' selectItem)* (FROM relation (',' relation)*)? where?
        (GROUP BY keys+=expression (',' keys+=expression)*)? (HAVING having=expression)?
    ;
selectItem
    : (anyName '.')* '*' (EXCEPT '(' paths ')')?
    | (EXPLODE | EXPLODE_OUTER) '(' expression ')' (AS names | alias)?
    | rowNumber alias?
    | expression alias?
    ;
rowNumber
    : ROW_NUMBER '(' ')' OVER '(' (PARTITION BY expression (',' expression)*)? ORDER BY ordering (',' ordering)* ')'
    ;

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

statementKeyword
    : EXCEPT | FOR | GROUP | HAVING | INTERSECT | JOIN | LIMIT | OFFSET | ON | ORDER | SET | UNION | USING | WHERE
    | plainKeyword
    ;

bareAlias : WORD | QUOTED_NAME | COMMENT | DEFAULT | FIRST | IDENTITY | LAST | plainKeyword ;

plainKeyword
    : ADD | AFTER | ALL | ALTER | APPLY | BY | CHANGE | CHECK | CLONE | CLUSTER | COLUMN | COLUMNS | CONSTRAINT
    | CONVERT | CREATE | DEEP | DELETE | DESCRIBE | DETAIL | DROP | DRY | EVOLUTION | EXISTS | EXPLAIN | EXPLODE | EXPLODE_OUTER | FEATURE | FILTER | FULL
    | HISTORY | IF | INSERT | INTO | LOCATION | MATCHED | MERGE | NAME | NONE | OF | OPTIMIZE | OVER | OVERWRITE
    | PARTITION | PARTITIONED | PARTITIONS | PURGE | RENAME | REORG | REPLACE | RESTORE | RETAIN | ROW_NUMBER | RUN
    | SCHEMA | SHOW | SOURCE | TABLE | TARGET | TBLPROPERTIES | TEMP | TEMPORARY | TRUNCATE | TYPE | UNSET | UPDATE
    | VACUUM | VALUES | VIEW | WITH | ZORDER
    | CATALOG | CATALOGS | DATABASE | DATABASES | SCHEMAS | TABLES | USE
    ;

anyName : name | reservedWord | SELECT ;
