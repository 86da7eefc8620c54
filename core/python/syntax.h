// The part of Python's grammar that parse specs are written in, as a tree. Plain values, usable on any thread.
#pragma once

#include <span>

#include "core/python/words.h"

namespace rs::python {

/// Of brackets, operators, blocks and calls.
inline constexpr int kDeepest = 100;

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
    /// Its items. A tuple and a set are lists too.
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
    /// The target and what is gone through.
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
    /// The result; for `break` and `continue`, that word as a `Name`.
    Return,
    /// The target and what is gone through.
    For,
    /// `if` or `while`, with its condition.
    If,
    /// `elif` with its condition; `else` or `except` with none.
    Else,
    /// A `Call` of its name with its parameters.
    Function,
    /// Its name.
    Class,
    /// `with`, `try` or `finally`.
    Block,
    /// Each name and its alias.
    Import,
  };

  Kind kind = Kind::Assignment;
  std::vector<Expression> parts;
  std::vector<Statement> body;
};

/// Skips lines that it cannot read, unless they hold a name with the ending `vital`: then it fails, naming the line.
/// The entries of a dict may stand without their braces.
Result<std::vector<Statement>> statementsOf(std::string_view source, std::string_view vital);

}  // namespace rs::python
