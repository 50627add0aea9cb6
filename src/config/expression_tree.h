/* The inside of an Expression, shared by its parser, evaluator and printers. */
#pragma once

#include "config/expression.h"

typedef enum {
    OP_NUMBER,
    OP_INPUT,
    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_EXP,
    OP_LOG,
    OP_TANH,
    OP_SQRT,
    OP_ABS,
    OP_ATAN2,
    OP_POW,
    OP_MIN,
    OP_MAX,
    OP_COUNT,
    OP_FIRST_FUNCTION = OP_SIN,
    OP_FIRST_BINARY_FUNCTION = OP_ATAN2
} Operation;

/* The operator's sign or the function's name. */
extern const char *const expression_operation_names[OP_COUNT];

struct Expression {
    Operation operation;
    Input input;
    InputSet uses;
    int depth; /* 0 for a number or an input */
    double number;
    const Expression *left, *right; /* `right` is NULL where there is one operand */
};
