#pragma once

#include "base/errors.h"

#include <QSqlDatabase>
#include <QSqlQuery>

#include <stdexcept>

namespace kindred {

/// Moves to the next row, if there is one. It throws where `QSqlQuery::next` would take a failure
/// for the end.
bool nextRow(QSqlQuery& query);

/// One connection to an SQLite file, for the thread that made it.
class Database {
public:
    /// For another connection to finish.
    static constexpr int kWaitMilliseconds = 10'000;
    /// `Peek` takes no lock and recovers nothing, so it cannot change the file.
    enum class Access : std::uint8_t { Write, Peek };

    /// Errors call the file `name`, if it is a working copy of that one.
    explicit Database(const QString& path, Access access = Access::Write, const QString& name = {});
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    const QString& path() const { return m_path; }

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
            return explained(QString::fromUtf8(error.what()));
        }
    }

    /// As `attempt`, with all of `work` on disk on return, or none of it.
    Result<> transaction(const std::function<void()>& work) const;

    std::unexpected<Error> damaged(const QString& how) const;

private:
    std::unexpected<Error> explained(const QString& cause) const;

    QString m_path;
    QSqlDatabase m_connection;
};

} // namespace kindred
