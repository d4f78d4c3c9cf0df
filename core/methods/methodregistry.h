#pragma once

#include "compute/methods/method.h"

#include <QStringList>

#include <memory>

namespace kindred {

/// The learning methods that the plugins in one folder provide.
class MethodRegistry {
public:
    explicit MethodRegistry(const QString& folder);

    const std::vector<std::shared_ptr<const Method>>& methods() const { return m_methods; }
    /// One sentence for each plugin that did not load.
    const QStringList& problems() const { return m_problems; }

    Result<std::shared_ptr<const Method>> find(const QString& name) const;

private:
    Result<> load(const QString& path);

    std::vector<std::shared_ptr<const Method>> m_methods;
    QStringList m_problems;
};

} // namespace kindred
