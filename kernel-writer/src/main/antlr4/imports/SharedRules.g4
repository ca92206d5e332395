// Spark's expressions, types, names and tokens. ExpressionGrammar imports them, and so does the sql module's StatementGrammar.
// Chains are loops, so that only brackets make the parser recurse.
grammar SharedRules;

// The lexer reads these as a WORD. They are keywords only in a statement, where an aggregate can have a FILTER.
tokens { FILTER, WHERE }

where      : WHERE expression ;
direction  : (ASC | DESC)? (NULLS (FIRST | LAST))? ;
assignment : path ('=' expression)? ;
path       : anyName ('.' anyName)* ;

// A struct's fields take no default, so that no '>' can follow an expression.
field          : structField (columnOption fieldOption*)* ;
structField    : anyName ':'? type fieldOption* ;
fieldOption    : NOT NULL | COMMENT STRING | GENERATED ALWAYS AS '(' expression ')' ;
columnOption   : DEFAULT expression | GENERATED (ALWAYS | by=anyName DEFAULT) AS IDENTITY ('(' identityOption+ ')')? ;
// START WITH or INCREMENT BY, whose words are keywords nowhere else in an expression.
identityOption : anyName anyName minus='-'? NUMBER ;

type
    : ARRAY '<' type '>'                        # arrayType
    | MAP '<' type ',' type '>'                 # mapType
    | STRUCT '<' structField (',' structField)* '>' # structType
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
suffix  : '[' expression ']' | '.' anyName | '::' type | ':' variantPath ;
variantPath : (anyName | variantStep) variantStep* ;
variantStep : '.' anyName | '[' (NUMBER | STRING) ']' ;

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
    : WORD | QUOTED_NAME | ALWAYS | ARRAY | AS | ASC | BETWEEN | COMMENT | DEFAULT | DESC | DISTINCT | DIV | END | ESCAPE
    | EXTRACT | FIRST | FROM | GENERATED | IDENTITY | ILIKE | IN | INTERVAL | IS | LAST | LIKE | MAP | NULLS | RLIKE
    | STRUCT | TO | UNKNOWN | statementKeyword
    ;

// StatementGrammar overrides these two, to add its own keywords.
statementKeyword : FILTER | WHERE ;
anyName          : name | reservedWord ;

reservedWord : AND | CASE | CAST | ELSE | FALSE | NOT | NULL | OR | THEN | TRUE | TRY_CAST | WHEN ;

ALWAYS: 'always';
AND: 'and';
ARRAY: 'array';
AS: 'as';
ASC: 'asc';
BETWEEN: 'between';
CASE: 'case';
CAST: 'cast';
COMMENT: 'comment';
DEFAULT: 'default';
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
IDENTITY: 'identity';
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
