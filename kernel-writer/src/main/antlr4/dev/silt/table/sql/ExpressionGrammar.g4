// The pieces of SQL that the library's calls take as text: an expression, a type, or a list of columns.
grammar ExpressionGrammar;

options { caseInsensitive = true; }

import SharedRules;

wholeExpression : expression EOF ;
wholeType       : type EOF ;
wholeSchema     : field (',' field)* EOF ;
wholeColumns    : path (',' path)* EOF ;
wholeSortKeys   : sortKey (',' sortKey)* EOF ;
wholeAssignments: assignment (',' assignment)* EOF ;

sortKey : path direction ;
