#pragma once

#include <QCoreApplication>

namespace kindred {

/// Qt's `tr` for text outside a QObject. lupdate files it under the namespace.
inline QString tr(const char* text)
{
    return QCoreApplication::translate("kindred", text);
}

} // namespace kindred
