#include "workflows/labelbook.h"

#include "base/locations.h"
#include "workflows/reference.h"

namespace kindred {

LabelBook::LabelBook(const Pool& pool, const FileHashes& hashes) : m_pool(&pool), m_hashes(&hashes)
{
}

Result<> LabelBook::load(const Project& project, Question question)
{
    return project.labels(question).transform([&](const Marks& marks) {
        m_project = project;
        m_question = question;
        m_marks = marks;
        m_labels = labelsOf(marks);
        m_referenceFolders =
            question == Question::Drift ? kindred::referenceFolders(project) : QStringList();
    });
}

Result<> LabelBook::set(const Marks& changes)
{
    if (!m_project) {
        return failure("Open a folder to search first.");
    }
    QList<LabelChange> rows;
    for (const auto& [path, mark] : changes.asKeyValueRange()) {
        rows << LabelChange{path, mark, m_hashes->lastKnown(path)};
    }
    return m_project->setLabels(m_question, rows).transform([&] {
        for (const LabelChange& row : std::as_const(rows)) {
            if (row.mark.label == Label::None) {
                m_marks.remove(row.path);
                m_labels.remove(row.path);
            } else {
                m_marks.insert(row.path, row.mark);
                m_labels.insert(row.path, row.mark.label);
            }
        }
        Q_EMIT changed(std::ranges::any_of(
            changes, [](const Mark& mark) { return mark.origin != Origin::Audit; }));
    });
}

Label LabelBook::labelOf(const QString& path) const
{
    const auto holds = [&](const QString& folder) { return isInside(path, folder); };
    return m_labels.value(path, std::ranges::any_of(m_referenceFolders, holds) ? Label::Reference
                                                                               : Label::None);
}

QStringList LabelBook::reference() const
{
    QStringList paths = m_referenceFolders.isEmpty() ? QStringList() : m_pool->images();
    paths.removeIf([this](const QString& path) {
        return m_labels.contains(path) || labelOf(path) != Label::Reference;
    });
    return paths + pathsWith(m_labels, Label::Reference);
}

Result<> LabelBook::setReferenceFolder(const QString& folder, bool isReference)
{
    QStringList folders = m_referenceFolders;
    folders.removeAll(folder);
    if (isReference) {
        folders << folder;
    }
    return setReferenceFolders(*m_project, folders).transform([&] {
        m_referenceFolders = folders;
        Q_EMIT changed();
    });
}

} // namespace kindred
