// The part of Project that keeps its concepts and references.

#include "base/errors.h"
#include "base/log.h"
#include "project/database.h"
#include "project/project.h"
#include "project/runformat.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<> checkTaskName(const Project& project, const QString& name, std::optional<TaskId> owner)
{
    if (name.isEmpty() || name.size() > kMaxNameLength) {
        return misuse("A concept or a reference needs a name of 1 to %1 characters.",
                      QString::number(kMaxNameLength));
    }
    TRY_ASSIGN(const QList<NamedTask> tasks, project.allTasks());
    for (const NamedTask& other : tasks) {
        if (other.taskId != owner && other.name.compare(name, Qt::CaseInsensitive) == 0) {
            return fail("There is already a %1 named \"%2\".",
                        taskOf(other.taskId) == Task::Find ? u"concept"_s : u"reference"_s,
                        other.name);
        }
    }
    return {};
}

constexpr auto kOverlapSetting = "sort_overlap"_L1;

/// It holds a class's place in their order, and is deleted with the concept.
QString classSetting(TaskId taskId)
{
    return settingFor(taskId) + u"_class"_s;
}

} // namespace

QString defaultTaskName(TaskId taskId)
{
    const int number = std::to_underlying(taskId);
    return taskOf(taskId) == Task::Find ? u"Concept %1"_s.arg(number)
                                        : u"Reference %1"_s.arg(1 - number);
}

bool isDefaultConceptName(const QString& name)
{
    static const QRegularExpression form(uR"(^Concept \d+$)"_s);
    return name.contains(form);
}

Result<QList<NamedTask>> Project::allTasks() const
{
    return m_database->attempt([&] {
        QList<NamedTask> all;
        QSqlQuery query = m_database->run(
            u"SELECT question, name FROM concepts ORDER BY question <= 0, abs(question)"_s);
        while (nextRow(query)) {
            all << NamedTask{static_cast<TaskId>(query.value(0).toInt()),
                             query.value(1).toString()};
        }
        // A task has no row until it is labeled, named or joined by another of its kind.
        for (const TaskId first : {TaskId::FirstConcept, TaskId::Drift}) {
            if (std::ranges::none_of(all, [&](const NamedTask& known) {
                    return taskOf(known.taskId) == taskOf(first);
                })) {
                all << NamedTask{first, defaultTaskName(first)};
            }
        }
        return all;
    });
}

Result<QList<NamedTask>> Project::tasks(Task task) const
{
    TRY_ASSIGN(QList<NamedTask> all, allTasks());
    all.removeIf([task](const NamedTask& known) { return taskOf(known.taskId) != task; });
    return all;
}

Result<TaskId> Project::addTask(Task task, const QString& name)
{
    TRY(checkTaskName(*this, name.simplified(), std::nullopt));
    TRY_ASSIGN(const QList<NamedTask> present, tasks(task));
    int id = 0;
    TRY(m_database->transaction([&] {
        m_database->run(u"INSERT OR IGNORE INTO concepts VALUES (?, ?)"_s,
                        {std::to_underlying(present.first().taskId), present.first().name});
        id = m_database
                 ->value(task == Task::Find ? u"SELECT max(question) + 1 FROM concepts"_s
                                            : u"SELECT min(question) - 1 FROM concepts"_s)
                 .toInt();
        m_database->run(u"INSERT INTO concepts VALUES (?, ?)"_s, {id, name.simplified()});
    }));
    return static_cast<TaskId>(id);
}

Result<> Project::renameTask(TaskId taskId, const QString& name)
{
    TRY(checkTaskName(*this, name.simplified(), taskId));
    TRY_ASSIGN(const QByteArray placeAsClass, setting(classSetting(taskId)));
    TRY(placeAsClass.isEmpty() ? Result<>() : checkClassName(name.simplified()));
    return m_database->transaction([&] {
        m_database->run(u"REPLACE INTO concepts VALUES (?, ?)"_s,
                        {std::to_underlying(taskId), name.simplified()});
    });
}

Result<> Project::deleteTask(TaskId taskId)
{
    TRY_ASSIGN(QList<NamedTask> others, tasks(taskOf(taskId)));
    others.removeIf([taskId](const NamedTask& known) { return known.taskId == taskId; });
    if (others.isEmpty()) {
        return failure(
            "A project keeps at least one concept and one reference. Add another first.");
    }
    const int id = std::to_underlying(taskId);
    qCInfo(logProject) << "Deleting the concept or reference" << id << "of" << path();
    return m_database->transaction([&] {
        for (const QString& table : {u"labels"_s, u"audits"_s, u"concepts"_s}) {
            m_database->run(u"DELETE FROM %1 WHERE question = ?"_s.arg(table), {id});
        }
        eraseRuns(u"iif(json_valid(summary), json_extract(summary, '$.question'), NULL) = ?"_s,
                  {id});
        m_database->run(
            u"DELETE FROM settings WHERE name IN (?, ?) OR name GLOB ?"_s,
            {settingFor(taskId), referenceSetting(taskId), settingFor(taskId) + u"_*"_s});
        m_database->run(u"REPLACE INTO settings VALUES ('question', ?)"_s,
                        {QString::number(std::to_underlying(others.first().taskId))});
    });
}

Result<SortLabels> Project::sortLabels() const
{
    TRY_ASSIGN(const QList<NamedTask> concepts, tasks(Task::Find));
    QMultiMap<int, ClassLabels> byPlace;
    for (const auto& [taskId, name] : concepts) {
        TRY_ASSIGN(const QByteArray place, setting(classSetting(taskId)));
        if (!place.isEmpty()) {
            TRY_ASSIGN(const Marks marks, labels(taskId));
            byPlace.insert(place.toInt(), {taskId, name, marks});
        }
    }
    TRY_ASSIGN(const QByteArray overlap, setting(kOverlapSetting));
    return SortLabels{byPlace.values(), overlap == "1"};
}

Result<> Project::setSortClasses(const SortLabels& labels)
{
    QList<QVariantList> rows{{QString(kOverlapSetting), QString::number(labels.overlap ? 1 : 0)}};
    for (const ClassLabels& one : labels.classes) {
        rows << QVariantList{classSetting(one.taskId), QString::number(rows.size())};
    }
    return m_database->transaction([&] {
        m_database->run(u"DELETE FROM settings WHERE name GLOB 'find*_class'"_s);
        m_database->runEach(u"REPLACE INTO settings VALUES (?, ?)"_s, rows);
    });
}

} // namespace kindred
