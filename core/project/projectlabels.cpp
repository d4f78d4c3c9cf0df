// The part of Project that keeps what a person has said: concepts, labels and audits.

#include "project/project.h"

#include "project/sourcetable.h"

#include <QCborArray>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kLongestName = 100;

Result<> checkName(const Project& project, const QString& name, Question owner)
{
    if (name.isEmpty() || name.size() > kLongestName) {
        return misuse("A concept needs a name of 1 to %1 characters.",
                      QString::number(kLongestName));
    }
    return project.concepts().and_then([&](const QList<Concept>& concepts) -> Result<> {
        for (const Concept& other : concepts) {
            if (other.question != owner && other.name.compare(name, Qt::CaseInsensitive) == 0) {
                return fail("There is already a concept named \"%1\".", other.name);
            }
        }
        return {};
    });
}

QCborArray toCbor(const std::vector<std::int64_t>& images)
{
    QCborArray array;
    for (const qint64 image : images) {
        array << image;
    }
    return array;
}

std::vector<std::int64_t> imagesFrom(const QCborValue& array)
{
    std::vector<std::int64_t> images;
    for (const QCborValue image : array.toArray()) {
        images.push_back(image.toInteger());
    }
    return images;
}

} // namespace

Result<QList<Concept>> Project::concepts() const
{
    return m_database->attempt([&] {
        QList<Concept> all;
        QSqlQuery query = m_database->run(u"SELECT question, name FROM concepts ORDER BY 1"_s);
        while (query.next()) {
            all << Concept{static_cast<Question>(query.value(0).toInt()),
                           query.value(1).toString()};
        }
        return all;
    });
}

Result<Question> Project::addConcept(const QString& name)
{
    int id = 0;
    const auto insert = [&] {
        id = m_database->run(u"INSERT INTO concepts (name) VALUES (?)"_s, {name.simplified()})
                 .lastInsertId()
                 .toInt();
    };
    return checkName(*this, name.simplified(), Question::Drift)
        .and_then([&] { return m_database->transaction(insert); })
        .transform([&] { return static_cast<Question>(id); });
}

Result<> Project::renameConcept(Question question, const QString& name)
{
    return checkName(*this, name.simplified(), question).and_then([&] {
        return m_database->transaction([&] {
            m_database->run(u"UPDATE concepts SET name = ? WHERE question = ?"_s,
                            {name.simplified(), std::to_underlying(question)});
        });
    });
}

Result<Marks> Project::labels(Question question) const
{
    return m_database->attempt([&] {
        const SourceTable sources(*m_database);
        Marks marks;
        QSqlQuery query =
            m_database->run(u"SELECT source, path, label, origin FROM labels WHERE question = ?"_s,
                            {std::to_underlying(question)});
        while (query.next()) {
            marks.insert(sources.absolute({query.value(0).toLongLong(), query.value(1).toString()}),
                         {static_cast<Label>(query.value(2).toInt()),
                          static_cast<Origin>(query.value(3).toInt())});
        }
        return marks;
    });
}

Result<> Project::setLabels(Question question, const QList<LabelChange>& changes)
{
    const int id = std::to_underlying(question);
    return m_database->transaction([&] {
        SourceTable sources(*m_database);
        QList<QVariantList> old;
        QList<QVariantList> rows;
        for (const auto& [path, mark, hash] : changes) {
            for (const auto& place : sources.placesOf(path)) {
                old << QVariantList{place.source, place.path, id};
            }
            if (mark.label != Label::None) {
                const auto place = sources.placeFor(path);
                rows << QVariantList{id,
                                     place.source,
                                     place.path,
                                     hash,
                                     int{std::to_underlying(mark.label)},
                                     int{std::to_underlying(mark.origin)}};
            }
        }
        m_database->runEach(u"DELETE FROM labels WHERE source = ? AND path = ? AND question = ?"_s,
                            old);
        m_database->runEach(u"INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?)"_s, rows);
    });
}

Result<std::optional<StoredAudit>> Project::audit(Question question) const
{
    const auto read = [&](QSqlQuery&& row) -> Result<std::optional<StoredAudit>> {
        if (!row.next()) {
            return std::nullopt;
        }
        QCborArray lists = QCborValue::fromCbor(row.value(1).toByteArray()).toArray();
        if (lists.size() < 2) {
            return m_database->damaged(u"an audit cannot be read"_s);
        }
        StoredAudit stored{row.value(0).toLongLong(), {{}, imagesFrom(lists.takeFirst())}};
        std::ranges::transform(lists, std::back_inserter(stored.plan.strata), imagesFrom);
        return stored;
    };
    return m_database
        ->attempt([&] {
            return m_database->run(u"SELECT run, plan FROM audits WHERE question = ?"_s,
                                   {std::to_underlying(question)});
        })
        .and_then(read);
}

Result<> Project::setAudit(Question question, const StoredAudit& audit)
{
    QCborArray lists;
    lists.append(toCbor(audit.plan.checks));
    for (const auto& stratum : audit.plan.strata) {
        lists.append(toCbor(stratum));
    }
    return m_database->transaction([&] {
        m_database->run(u"REPLACE INTO audits VALUES (?, ?, ?)"_s,
                        {std::to_underlying(question), audit.run, lists.toCborValue().toCbor()});
    });
}

Result<> Project::endAudit(Question question)
{
    const int id = std::to_underlying(question);
    return m_database->transaction([&] {
        m_database->run(u"DELETE FROM audits WHERE question = ?"_s, {id});
        m_database->run(
            u"UPDATE labels SET origin = ? WHERE question = ? AND origin = ?"_s,
            {int{std::to_underlying(Origin::Review)}, id, int{std::to_underlying(Origin::Audit)}});
    });
}

} // namespace kindred
