#include "ui/shell/labeler.h"

#include "base/words.h"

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
    connect(&workspace, &Workspace::opened, &m_history, &QUndoStack::clear);
}

void Labeler::labelSelection(Label label)
{
    const QStringList paths = m_gallery->selectedPaths();
    const int rows = m_gallery->model()->rowCount();
    this->label(paths, label);
    // Where the image has left the view, the next one is already under the cursor.
    if (paths.size() == 1 && m_gallery->model()->rowCount() == rows) {
        m_gallery->goTo(m_gallery->currentIndex().row() + 1);
    }
}

void Labeler::label(const QStringList& paths, Label label)
{
    Labels before;
    Labels after;
    for (const QString& path : paths) {
        if (const Label old = m_workspace->labels().value(path, Label::None); old != label) {
            before.insert(path, old);
            after.insert(path, label);
        }
    }
    if (after.isEmpty()) {
        return;
    }
    const QString verb = label == Label::Positive ? u"picking "_s : u"clearing "_s;
    m_history.push(new LabelStep(
        verb + countText(after.size(), u"image"_s), before, after,
        [this](const Labels& labels) { return m_banner->check(m_workspace->setLabels(labels)); }));
}

} // namespace kindred
