#include "ui/shell/labeler.h"

#include "base/words.h"
#include "ui/widgets/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A step that cannot be written drops out of the history, since it did not happen.
class LabelStep : public QUndoCommand {
public:
    LabelStep(const QString& text, Labels before, Labels after,
              std::function<bool(const Labels&)> write)
        : QUndoCommand(text), m_before(std::move(before)), m_after(std::move(after)),
          m_write(std::move(write))
    {
    }

    void redo() override { setObsolete(!m_write(m_after)); }
    void undo() override { setObsolete(!m_write(m_before)); }

private:
    Labels m_before;
    Labels m_after;
    std::function<bool(const Labels&)> m_write;
};

} // namespace

Labeler::Labeler(Workspace& workspace, GalleryView& gallery, Banner& banner, QObject* parent)
    : QObject(parent), m_workspace(&workspace), m_gallery(&gallery), m_banner(&banner)
{
    for (QUndoStack& steps : m_steps) {
        m_history.addStack(&steps);
        connect(&workspace, &Workspace::opened, &steps, &QUndoStack::clear);
    }
    connect(&workspace, &Workspace::taskChanged, this,
            [this] { m_steps.at(std::to_underlying(m_workspace->task())).setActive(); });
}

void Labeler::labelSelection(Label label)
{
    const QStringList paths = m_gallery->selectedPaths();
    const int rows = m_gallery->model()->rowCount();
    this->label(paths, label);
    // Where the image has left the view, the next one is already under the cursor.
    if (paths.size() == 1 && m_gallery->isVisible() && m_gallery->model()->rowCount() == rows) {
        m_gallery->goTo(m_gallery->currentIndex().row() + 1);
    }
}

void Labeler::addExamples(const QStringList& paths)
{
    label(paths, m_workspace->task() == Task::Find ? Label::Positive : Label::Reference);
}

void Labeler::label(const QStringList& paths, Label label)
{
    if (paths.isEmpty()) {
        return;
    }
    Labels before;
    Labels after;
    for (const QString& path : paths) {
        if (const Label old = m_workspace->labels().value(path, Label::None); old != label) {
            before.insert(path, old);
            after.insert(path, label);
        }
    }
    const auto write = [this](const Labels& labels) {
        return m_banner->check(m_workspace->setLabels(labels));
    };
    if (m_history.activeStack() == nullptr) {
        m_banner->add(u"Open a folder first."_s);
    } else if (!after.isEmpty()) {
        m_history.activeStack()->push(
            new LabelStep(u"“%1 %2”"_s.arg(countText(after.size(), u"image"_s),
                                           labelText(label, m_workspace->task())),
                          before, after, write));
    }
}

} // namespace kindred
