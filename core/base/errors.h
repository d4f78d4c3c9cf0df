#pragma once

#include "compute/try.h"

#include <QString>

namespace kindred {

/// `failure` for Qt's strings. Each %1, %2... in `format` is replaced once, so a file name that
/// holds a percent sign stays as it is. A translation knows the message by its English `format`.
template <typename... Text>
std::unexpected<Error> fail(const char* format, const QString& first, const Text&... rest)
{
    return failure(qtTrId(format).arg(first, rest...).toStdString());
}

template <typename... Text>
std::unexpected<Error> misuse(const char* format, const QString& first, const Text&... rest)
{
    return usageError(fail(format, first, rest...).error().message);
}

/// A message without arguments is translated here, since code without Qt makes some.
inline QString messageOf(const Error& error)
{
    return qtTrId(error.message.c_str());
}

} // namespace kindred
