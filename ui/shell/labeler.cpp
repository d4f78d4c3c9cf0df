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

Labeler::Labeler(TaskSession& session, GalleryView& gallery, Banner& banner, QObject* parent)
    : QObject(parent), m_session(&session), m_gallery(&gallery), m_banner(&banner)
{
    const auto forgetSteps = [this] {
        std::ranges::for_each(m_history.stacks(), &QUndoStack::clear);
    };
    connect(&session, &TaskSession::opened, this, forgetSteps);
    connect(&session.book(), &LabelBook::moved, this, forgetSteps);
    connect(&session, &TaskSession::taskDeleted, this,
            [this](TaskId taskId) { m_steps[taskId].clear(); });
    connect(&session, &TaskSession::taskChanged, this, [this] {
        QUndoStack& steps = m_steps[m_session->taskId()];
        m_history.addStack(&steps);
        steps.setActive();
    });
}

void Labeler::labelSelection(Label label, bool moveOn)
{
    const GalleryModel& model = m_gallery->images();
    const auto [first, last] = m_gallery->selectedRows();
    const ItemId next = model.items().value(last + 1);
    const ItemId current = model.items().value(last);
    if (first < 0 || !this->label(m_gallery->selectedItems(), {label, model.origin()}) || !moveOn) {
        return;
    }
    // The labeled images may have left the view.
    const qsizetype row = model.items().indexOf(next.isNull() ? current : next, first);
    m_gallery->goTo(row < 0 ? last : static_cast<int>(row));
}

void Labeler::rejectUpToCursor()
{
    const GalleryModel& model = m_gallery->images();
    const int row = m_gallery->currentIndex().row();
    const ItemId next = model.items().value(row + 1);
    Items items;
    for (int above = 0; above <= row; ++above) {
        const ItemId item = model.items()[above];
        if (m_gallery->hasShown(above) && m_session->book().labelOf(item) == Label::None) {
            items << item;
        }
    }
    if (label(items, {Label::Negative, model.origin()}) && !next.isNull()) {
        m_gallery->goTo(static_cast<int>(model.items().indexOf(next)));
    }
}

void Labeler::addExamples(const Items& items)
{
    label(items,
          {m_session->task() == Task::Find ? Label::Positive : Label::Reference, Origin::Browsing});
}

void Labeler::addBox(ItemId item, const Box& box)
{
    Mark mark = m_session->book().marks().value(item);
    if (box.wanted ? mark.label != Label::Positive : mark.label == Label::None) {
        mark = {box.wanted ? Label::Positive : Label::Vetoed, m_gallery->images().origin(),
                mark.boxes};
    }
    mark.boxes << box;
    apply({{item, mark}}, u"a box"_s);
}

void Labeler::clearBoxes(ItemId item)
{
    Mark mark = m_session->book().marks().value(item);
    mark.boxes.clear();
    apply({{item, mark}}, u"removal of boxes"_s);
}

void Labeler::returnToShownRun()
{
    const Run run = *m_session->runs().shown();
    Marks marks = run.marks;
    // A label does not pass to another picture under the same name.
    for (const RunImage& image : run.images + run.picks) {
        if (marks.contains(image.item) &&
            m_session->project().hashes().findOrRead(image.item) != image.hash) {
            marks.remove(image.item);
        }
    }
    for (const ItemId item : teaching(m_session->book().marks()).keys()) {
        marks.tryInsert(item, {});
    }
    if (apply(marks, u"return to run %1"_s.arg(run.id))) {
        m_banner->check(
            m_session->setSettings(withoutIgnoredOptions(run.settings, m_session->methods())));
    }
}

bool Labeler::label(const Items& items, Mark mark)
{
    Marks marks;
    for (const ItemId item : items) {
        // Boxes stay for as long as they agree with the label.
        mark.boxes = m_session->book().marks().value(item).boxes;
        mark.boxes.removeIf([&](const Box& box) {
            return mark.label == Label::None || (box.wanted && mark.label != Label::Positive);
        });
        marks.insert(item, mark);
    }
    return items.isEmpty() || apply(marks, countText(marks.size(), u"image"_s) + u' ' +
                                               labelText(mark.label, m_session->task()));
}

bool Labeler::apply(const Marks& marks, const QString& what)
{
    if (m_history.activeStack() == nullptr) {
        m_banner->add(u"Open a folder first."_s);
        return false;
    }
    Marks before;
    Marks after;
    for (const auto& [item, mark] : marks.asKeyValueRange()) {
        if (const Mark old = m_session->book().marks().value(item);
            old.label != mark.label || old.boxes != mark.boxes) {
            before.insert(item, old);
            after.insert(item, mark);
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
    m_written = m_banner->check(m_session->setLabels(marks));
    if (m_written && undoing) {
        const Items& items = m_gallery->images().items();
        const auto first =
            std::ranges::find_if(items, [&](const ItemId item) { return marks.contains(item); });
        if (first != items.end()) {
            m_gallery->goTo(static_cast<int>(first - items.begin()));
        }
    }
    return m_written;
}

} // namespace kindred
