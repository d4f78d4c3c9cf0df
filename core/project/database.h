#pragma once

#include "base/errors.h"

#include <QSqlDatabase>
#include <QSqlQuery>

#include <stdexcept>

namespace kindred {

/// One connection to an SQLite file, for the thread that made it.
class Database {
public:
    explicit Database(const QString& path);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    QString path() const { return m_connection.databaseName(); }

    /// Runs a statement. Throws on failure, so call it inside `attempt` or `transaction`.
    QSqlQuery run(const QString& sql, const QVariantList& values = {}) const;
    /// Runs one statement for each list of values. Throws as `run` does.
    void runEach(const QString& sql, const QList<QVariantList>& rows) const;
    /// The first column of the first row, if there is one.
    QVariant value(const QString& sql, const QVariantList& values = {}) const;

    /// Calls `work`, and turns a failed statement into an Error that names the file.
    template <typename Work>
    auto attempt(const Work& work) const -> Result<decltype(work())>
    {
        try {
            return Result<>().transform(work);
        } catch (const std::runtime_error& error) {
            return fail("Cannot use the project %1: %2.", path(), QString::fromUtf8(error.what()));
        }
    }

    /// As `attempt`, with all of `work` on disk on return, or none of it.
    Result<> transaction(const std::function<void()>& work) const;

private:
    QSqlDatabase m_connection;
};

} // namespace kindred
