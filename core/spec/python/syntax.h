// The part of Python's grammar that parse specs are written in, as a tree. Plain values, usable on any thread.
#pragma once

#include "core/spec/python/tokens.h"

namespace rs::python {

/// Of brackets, operators, blocks and calls.
inline constexpr int kMaxDepth = 100;

struct Expression {
  /// Each with its parts.
  enum class Kind : std::uint8_t {
    Absent,
    Name,
    Number,
    String,
    /// The pieces of an f-string, or strings that stand side by side.
    Joined,
    /// The value; `text` is its format.
    Formatted,
    /// Its items. A tuple, whose `text` is a comma, and a set are lists too.
    List,
    /// `Pair`s and `Spread`s.
    Dict,
    Pair,
    /// What follows `*` or `**`, which is the `text`.
    Spread,
    /// The value of the argument that `text` names.
    Keyword,
    /// The item or `Pair`, then `For` and `If` clauses.
    Comprehension,
    /// The target and the iterable.
    For,
    If,
    /// The owner.
    Attribute,
    /// The function, then its arguments.
    Call,
    /// The owner, then one index or the three bounds of a slice.
    Index,
    /// One or two operands of the operator in `text`.
    Operation,
    /// If true, the condition, if false.
    Choice,
    /// Parameters, as `Name`s and `Keyword`s, then the result.
    Lambda,
  };

  Kind kind = Kind::Absent;
  std::string text;
  int line = 0;
  std::vector<Expression> parts;
};

struct Statement {
  /// Each with its parts.
  enum class Kind : std::uint8_t {
    /// Any targets, then the value.
    Assignment,
    /// The result; for `break` and `continue`, that keyword as a `Name`.
    Return,
    /// The target and the iterable.
    For,
    /// Each with its condition.
    While,
    If,
    /// `elif` with its condition; `else` or `except` with none.
    Else,
    /// A `Call` of its name with its parameters.
    Function,
    /// Its name, then its bases.
    Class,
    Try,
    /// `with` or `finally`.
    Block,
    /// Each name in full and its alias, which may be `*`.
    Import,
    /// The names of `global` or `nonlocal`.
    Global,
    /// The names and attributes in a line that we cannot read, if it may change any.
    Unreadable,
  };

  Kind kind = Kind::Assignment;
  std::vector<Expression> parts;
  std::vector<Statement> body;
  int line = 0;
  /// Whether a definition has a decorator that may change it, and whether an assignment states a type.
  bool decorated = false;
  bool annotated = false;
};

/// Fails, naming the line, if one that it cannot read holds a name with the ending `vital`.
/// The entries of a dict may stand without their braces.
Result<std::vector<Statement>> statementsOf(std::string_view source, std::string_view vital);

}  // namespace rs::python
