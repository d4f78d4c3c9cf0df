#include "project/database.h"

#include <QSqlError>
#include <QUrl>
#include <QUuid>

using namespace Qt::StringLiterals;

namespace kindred {

bool nextRow(QSqlQuery& query)
{
    if (query.next()) {
        return true;
    }
    if (query.lastError().isValid()) {
        throw std::runtime_error(query.lastError().databaseText().toStdString());
    }
    return false;
}

Database::Database(const QString& path, Access access, const QString& name)
    : m_path(name.isEmpty() ? path : name),
      m_connection(QSqlDatabase::addDatabase(u"QSQLITE"_s, QUuid::createUuid().toString()))
{
    const bool peek = access == Access::Peek;
    m_connection.setDatabaseName(
        peek ? QUrl::fromLocalFile(path).toString(QUrl::FullyEncoded) + u"?immutable=1"_s : path);
    m_connection.setConnectOptions(peek ? u"QSQLITE_OPEN_URI;QSQLITE_OPEN_READONLY"_s
                                        : u"QSQLITE_BUSY_TIMEOUT=%1"_s.arg(kWaitMilliseconds));
    m_connection.open();
}

Database::~Database()
{
    const QString name = m_connection.connectionName();
    m_connection = {};
    QSqlDatabase::removeDatabase(name);
}

std::unexpected<Error> Database::damaged(const QString& how) const
{
    auto error = fail("The project %1 is damaged: %2. It is left as it is.", m_path, how);
    error.error().kind = Error::Kind::Damaged;
    return error;
}

std::unexpected<Error> Database::explained(const QString& cause) const
{
    if (cause.contains("malformed"_L1) || cause.contains("not a database"_L1)) {
        return damaged(cause);
    }
    if (cause.contains("is full"_L1)) {
        return fail(
            "Cannot save to the project %1: its disk is full. Make room, and do that again.",
            m_path);
    }
    return fail("Cannot use the project %1: %2.", m_path, cause);
}

QSqlQuery Database::run(const QString& sql, const QVariantList& values) const
{
    if (!m_connection.isOpen()) {
        throw std::runtime_error(m_connection.lastError().databaseText().toStdString());
    }
    QSqlQuery query(m_connection);
    query.setForwardOnly(true);
    const bool prepared = query.prepare(sql);
    for (const QVariant& value : values) {
        query.addBindValue(value);
    }
    if (!prepared || !query.exec()) {
        throw std::runtime_error(query.lastError().databaseText().toStdString());
    }
    return query;
}

void Database::runEach(const QString& sql, const QList<QVariantList>& rows) const
{
    if (rows.isEmpty()) {
        return;
    }
    QSqlQuery query = run(sql, rows.first());
    for (const QVariantList& values : std::span(rows).subspan(1)) {
        for (const QVariant& value : values) {
            query.addBindValue(value);
        }
        if (!query.exec()) {
            throw std::runtime_error(query.lastError().databaseText().toStdString());
        }
    }
}

QVariant Database::value(const QString& sql, const QVariantList& values) const
{
    QSqlQuery query = run(sql, values);
    return nextRow(query) ? query.value(0) : QVariant();
}

Result<> Database::transaction(const std::function<void()>& work) const
{
    auto done = attempt([&] {
        run(u"BEGIN IMMEDIATE"_s);
        work();
        run(u"COMMIT"_s);
    });
    if (!done) {
        QSqlQuery(m_connection).exec(u"ROLLBACK"_s);
    }
    return done;
}

} // namespace kindred
