#include "config/expression_tree.h"

#include <math.h>

#define GRADIENT_NAMES(name) "grad_" name "_x", "grad_" name "_y", "grad_" name "_z"

/* clang-format off */
const char *const expression_input_names[INPUT_COUNT] = {
    "x", "y", "z", "t", "rho", "u", "v", "w", "p", "rhou", "rhov", "rhow", "E",
    GRADIENT_NAMES("rho"), GRADIENT_NAMES("u"), GRADIENT_NAMES("v"), GRADIENT_NAMES("w"),
    GRADIENT_NAMES("p")};
/* clang-format on */

const char *const expression_operation_names[OP_COUNT] = {
    [OP_NEGATE] = "-",  [OP_ADD] = "+",       [OP_SUBTRACT] = "-", [OP_MULTIPLY] = "*",
    [OP_DIVIDE] = "/",  [OP_SIN] = "sin",     [OP_COS] = "cos",    [OP_TAN] = "tan",
    [OP_ASIN] = "asin", [OP_ACOS] = "acos",   [OP_ATAN] = "atan",  [OP_EXP] = "exp",
    [OP_LOG] = "log",   [OP_TANH] = "tanh",   [OP_SQRT] = "sqrt",  [OP_ABS] = "abs",
    [OP_POW] = "pow",   [OP_ATAN2] = "atan2", [OP_MIN] = "min",    [OP_MAX] = "max"};

static double (*const unary_functions[OP_COUNT])(double) = {
    [OP_SIN] = sin,   [OP_COS] = cos,   [OP_TAN] = tan, [OP_ASIN] = asin,
    [OP_ACOS] = acos, [OP_ATAN] = atan, [OP_EXP] = exp, [OP_LOG] = log,
    [OP_TANH] = tanh, [OP_SQRT] = sqrt, [OP_ABS] = fabs};

static double apply_binary(Operation operation, double a, double b)
{
    switch (operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_ATAN2:
        return atan2(a, b);
    case OP_POW:
        return pow(a, b);
    case OP_MIN: /* unlike fmin and fmax, these do not hide a NaN */
        return a < b || isnan(a) ? a : b;
    default:
        return a > b || isnan(a) ? a : b;
    }
}

double expression_evaluate(const Expression *expression, const double inputs[INPUT_COUNT])
{
    Operation operation = expression->operation;
    if (operation == OP_NUMBER)
        return expression->number;
    if (operation == OP_INPUT)
        return inputs[expression->input];
    double left = expression_evaluate(expression->left, inputs);
    if (expression->right)
        return apply_binary(operation, left, expression_evaluate(expression->right, inputs));
    return operation == OP_NEGATE ? -left : unary_functions[operation](left);
}

bool expression_uses(const Expression *expression, Input first, Input last)
{
    return expression && (expression->uses & INPUT_RANGE(first, last));
}
