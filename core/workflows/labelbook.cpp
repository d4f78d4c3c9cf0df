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

Result<> LabelBook::refresh()
{
    const auto before = std::pair(m_marks, m_referenceFolders);
    return load(*m_project, m_question).transform([&] {
        if (before != std::pair(m_marks, m_referenceFolders)) {
            Q_EMIT changed();
        }
    });
}

Result<> LabelBook::set(const Marks& changes)
{
    if (!m_project) {
        return failure("Open a folder to search first.");
    }
    // Looking at many files would hold up the window, and the next run fills in their hashes.
    const bool few = changes.size() <= 100;
    QList<LabelChange> rows;
    for (const auto& [path, mark] : changes.asKeyValueRange()) {
        rows << LabelChange{path, mark,
                            few ? m_hashes->find(path, FileHashes::Stamp::of(path)) : QByteArray()};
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

Result<> LabelBook::followRenames(const Catalog& catalog)
{
    QStringList present;
    for (const Pool::Folder& folder : m_pool->folders()) {
        if (!folder.missing) {
            present << folder.root;
        }
    }
    QStringList gone;
    for (const auto& [path, mark] : std::as_const(m_marks).asKeyValueRange()) {
        // An audit knows its images by their old paths.
        if (!catalog.rowOf.contains(path) && mark.origin != Origin::Audit &&
            isInsideAny(path, present) && !QFileInfo::exists(path)) {
            gone << path;
        }
    }
    if (gone.isEmpty()) {
        return {};
    }
    return m_project->labelledHashes().and_then([&](const Project::Hashes& hashes) {
        Marks moves;
        for (const QString& path : std::as_const(gone)) {
            const QStringList same = catalog.pathsWith(hashes.value(path));
            if (same.size() == 1 && !m_marks.contains(same.first()) &&
                !moves.contains(same.first())) {
                moves.insert(same.first(), m_marks.value(path));
                moves.insert(path, {});
            }
        }
        return moves.isEmpty() ? Result<>() : set(moves);
    });
}

Label LabelBook::labelOf(const QString& path) const
{
    return labelIn(m_labels, m_referenceFolders, path);
}

QStringList LabelBook::reference() const
{
    return referenceIn(m_labels, m_referenceFolders, m_pool->images());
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
