#include "ui/shell/labeler.h"

#include "base/words.h"
#include "pipeline/settingscheck.h"
#include "ui/charts/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A step that cannot be written drops out of the history, since it did not happen.
class LabelStep : public QUndoCommand {
public:
    LabelStep(const QString& text, Marks before, Marks after,
              std::function<bool(const Marks&, bool undoing)> write)
        : QUndoCommand(text), m_before(std::move(before)), m_after(std::move(after)),
          m_write(std::move(write))
    {
    }

    void redo() override { setObsolete(!m_write(m_after, false)); }
    void undo() override { setObsolete(!m_write(m_before, true)); }

private:
    Marks m_before;
    Marks m_after;
    std::function<bool(const Marks&, bool)> m_write;
};

} // namespace

Labeler::Labeler(Workspace& workspace, GalleryView& gallery, Banner& banner, QObject* parent)
    : QObject(parent), m_workspace(&workspace), m_gallery(&gallery), m_banner(&banner)
{
    const auto forgetSteps = [this] {
        std::ranges::for_each(m_history.stacks(), &QUndoStack::clear);
    };
    connect(&workspace, &Workspace::opened, this, forgetSteps);
    connect(&workspace.book(), &LabelBook::moved, this, forgetSteps);
    connect(&workspace, &Workspace::taskChanged, this, [this] {
        QUndoStack& steps = m_steps[m_workspace->taskId()];
        m_history.addStack(&steps);
        steps.setActive();
    });
}

void Labeler::labelSelection(Label label, bool moveOn)
{
    const GalleryModel& model = m_gallery->images();
    const auto [first, last] = m_gallery->selectedRows();
    const QString next = model.paths().value(last + 1);
    const QString current = model.paths().value(last);
    if (first < 0 || !this->label(m_gallery->selectedPaths(), {label, model.origin()}) || !moveOn) {
        return;
    }
    // The labeled images may have left the view.
    const qsizetype row = model.paths().indexOf(next.isEmpty() ? current : next, first);
    m_gallery->goTo(row < 0 ? last : static_cast<int>(row));
}

void Labeler::rejectUpToCursor()
{
    const GalleryModel& model = m_gallery->images();
    const int row = m_gallery->currentIndex().row();
    const QString next = model.paths().value(row + 1);
    QStringList paths;
    for (int above = 0; above <= row; ++above) {
        const QString& path = model.paths()[above];
        if (m_gallery->hasShown(above) && m_workspace->book().labelOf(path) == Label::None) {
            paths << path;
        }
    }
    if (label(paths, {Label::Negative, model.origin()}) && !next.isEmpty()) {
        m_gallery->goTo(static_cast<int>(model.paths().indexOf(next)));
    }
}

void Labeler::addExamples(const QStringList& paths)
{
    label(paths, {m_workspace->task() == Task::Find ? Label::Positive : Label::Reference,
                  Origin::Browsing});
}

void Labeler::returnToShownRun()
{
    const Run run = *m_workspace->runs().shown();
    Marks marks = run.marks;
    // A label does not pass to another picture under the same name.
    for (const RunImage& image : run.images + run.picks) {
        if (marks.contains(image.path) &&
            m_workspace->hashes().findOrRead(image.path) != image.hash) {
            marks.remove(image.path);
        }
    }
    for (const QString& path : teaching(m_workspace->book().marks()).keys()) {
        marks.tryInsert(path, {});
    }
    if (apply(marks, u"return to run %1"_s.arg(run.id))) {
        m_banner->check(
            m_workspace->setSettings(withoutIgnoredOptions(run.settings, m_workspace->methods())));
    }
}

bool Labeler::label(const QStringList& paths, Mark mark)
{
    Marks marks;
    for (const QString& path : paths) {
        marks.insert(path, mark);
    }
    return paths.isEmpty() || apply(marks, countText(marks.size(), u"image"_s) + u' ' +
                                               labelText(mark.label, m_workspace->task()));
}

bool Labeler::apply(const Marks& marks, const QString& what)
{
    if (m_history.activeStack() == nullptr) {
        m_banner->add(u"Open a folder first."_s);
        return false;
    }
    Marks before;
    Marks after;
    for (const auto& [path, mark] : marks.asKeyValueRange()) {
        if (const Mark old = m_workspace->book().marks().value(path); old.label != mark.label) {
            before.insert(path, old);
            after.insert(path, mark);
        }
    }
    if (after.isEmpty()) {
        return true;
    }
    m_history.activeStack()->push(
        new LabelStep(u"“%1”"_s.arg(what), before, after, std::bind_front(&Labeler::write, this)));
    return m_written;
}

bool Labeler::write(const Marks& marks, bool undoing)
{
    m_written = m_banner->check(m_workspace->setLabels(marks));
    if (m_written && undoing) {
        const QStringList& paths = m_gallery->images().paths();
        const auto first =
            std::ranges::find_if(paths, [&](const QString& path) { return marks.contains(path); });
        if (first != paths.end()) {
            m_gallery->goTo(static_cast<int>(first - paths.begin()));
        }
    }
    return m_written;
}

} // namespace kindred
