#include "project/database.h"

#include <QSqlError>
#include <QUuid>

using namespace Qt::StringLiterals;

namespace kindred {

Database::Database(const QString& path)
    : m_connection(QSqlDatabase::addDatabase(u"QSQLITE"_s, QUuid::createUuid().toString()))
{
    m_connection.setDatabaseName(path);
    m_connection.setConnectOptions(u"QSQLITE_BUSY_TIMEOUT=10000"_s);
    m_connection.open();
}

Database::~Database()
{
    const QString name = m_connection.connectionName();
    m_connection = {};
    QSqlDatabase::removeDatabase(name);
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
    return query.next() ? query.value(0) : QVariant();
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
