#pragma once

#include <QKeySequence>

namespace kindred {

// The keys that a person has changed. A command is known by the key that it usually has, so
// commands of different jobs that share a key move together.

/// The key that stands for `usual` now.
QKeySequence keyFor(const QKeySequence& usual);
void changeKey(const QKeySequence& usual, const QKeySequence& key);
void resetKeys();

/// Replaces each usual key in braces, such as {P} or {Ctrl+3}, by the present one.
QString withKeys(const QString& text);

} // namespace kindred
