#include "ui/shell/labeler.h"

#include "base/words.h"
#include "pipeline/settingscheck.h"
#include "ui/charts/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// A step that cannot be written drops out of the history, since it did not happen.
template <typename State>
class UndoStep : public QUndoCommand {
public:
    UndoStep(const QString& text, State before, State after,
             std::function<bool(const State&, bool undoing)> write)
        : QUndoCommand(u"“%1”"_s.arg(text)), m_before(std::move(before)), m_after(std::move(after)),
          m_write(std::move(write))
    {
    }

    void redo() override { setObsolete(!m_write(m_after, false)); }
    void undo() override { setObsolete(!m_write(m_before, true)); }

private:
    State m_before;
    State m_after;
    std::function<bool(const State&, bool)> m_write;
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
    connect(&session, &TaskSession::taskDeleted, this, [this](TaskId taskId) {
        m_steps[taskId].clear();
        // The task may have been a class.
        m_steps[TaskId::Sort].clear();
    });
    connect(&session, &TaskSession::taskChanged, this, [this] {
        QUndoStack& steps = m_steps[m_session->taskId()];
        m_history.addStack(&steps);
        steps.setActive();
    });
}

void Labeler::labelSelection(Label label, bool moveOn)
{
    labelAndMoveOn(
        [&](const Items& items) {
            return this->label(items, {label, m_gallery->images().origin()});
        },
        moveOn);
}

void Labeler::giveClass(qsizetype k)
{
    const SortLabels labels = m_session->book().classes();
    labelAndMoveOn(
        [&](const Items& items) {
            return applyToTasks(labels.picking(items, k, m_gallery->images().origin()),
                                countText(items.size(), tr("image")) + tr(" as ") +
                                    labels.classes[k].name);
        },
        !labels.overlap);
}

bool Labeler::addClasses(const QStringList& names, const std::function<void()>& label)
{
    const QList<TaskId> before = m_session->book().classes().tasks();
    if (!m_banner->check(m_session->addClasses(names))) {
        return false;
    }
    const SortLabels labels = m_session->book().classes();
    if (labels.tasks() == before) {
        label();
        return true;
    }
    const QString what = tr("adding ") + labels.names().sliced(before.size()).join(u", "_s);
    m_history.activeStack()->beginMacro(u"“%1”"_s.arg(what));
    changeClasses(what, before, labels.tasks());
    label();
    m_history.activeStack()->endMacro();
    return true;
}

bool Labeler::removeClass()
{
    const QList<TaskId> before = m_session->book().classes().tasks();
    QList<TaskId> after = before;
    return after.removeOne(m_session->book().focus()) &&
           changeClasses(tr("removal of ") + m_session->focusName(), before, after);
}

bool Labeler::changeClasses(const QString& what, const QList<TaskId>& before,
                            const QList<TaskId>& after)
{
    m_history.activeStack()->push(
        new UndoStep<QList<TaskId>>(what, before, after, [this](const QList<TaskId>& tasks, bool) {
            return m_written = m_banner->check(m_session->setClassTasks(tasks));
        }));
    return m_written;
}

void Labeler::giveNoClass()
{
    labelAndMoveOn(
        [&](const Items& items) {
            return labelForAllClasses(items, {Label::Negative, m_gallery->images().origin()});
        },
        true);
}

void Labeler::labelAndMoveOn(const std::function<bool(const Items&)>& act, bool moveOn)
{
    const GalleryModel& model = m_gallery->images();
    const auto [first, last] = m_gallery->selectedRows();
    const ItemId next = model.items().value(last + 1);
    const ItemId current = model.items().value(last);
    if (first < 0 || !act(m_gallery->selectedItems()) || !moveOn) {
        return;
    }
    // The labeled images may have left the view.
    const qsizetype found = model.items().indexOf(next.isNull() ? current : next, first);
    int row = found < 0 ? last : static_cast<int>(found);
    // A check never asks about an image that has been answered, in whichever part of it.
    while (isBlind(model.view()) && row + 1 < model.rowCount() &&
           model.factsAt(row).label != Label::None) {
        ++row;
    }
    m_gallery->goTo(row);
}

void Labeler::rejectUpToCursor()
{
    const GalleryModel& model = m_gallery->images();
    const int row = m_gallery->currentIndex().row();
    const ItemId next = model.items().value(row + 1);
    Items items;
    for (int above = 0; above <= row; ++above) {
        const ItemId item = model.items()[above];
        if (m_gallery->hasShown(above) && model.factsAt(above).label == Label::None) {
            items << item;
        }
    }
    if (label(items, {Label::Negative, model.origin()}) && !next.isNull()) {
        m_gallery->goTo(static_cast<int>(model.items().indexOf(next)));
    }
}

void Labeler::addExamples(const Items& items)
{
    const Mark mark{m_session->task() == Task::Find ? Label::Positive : Label::Reference,
                    Origin::Browsing};
    labelForFocus(items, mark);
}

void Labeler::addBox(ItemId item, const Box& box)
{
    // The box is of the class that the cell shows.
    if (const qsizetype k = m_gallery->images().showsAllClasses() ? classOf(item) : -1; k >= 0) {
        m_banner->check(m_session->setFocus(m_session->book().classes().classes[k].taskId));
    } else if (m_gallery->images().showsAllClasses()) {
        m_banner->add(tr("Give the image its class first, and then draw the box."));
        return;
    }
    Mark mark = m_session->book().marks().value(item);
    if (box.wanted ? mark.label != Label::Positive : mark.label == Label::None) {
        mark = {box.wanted ? Label::Positive : Label::Vetoed, m_gallery->images().origin(),
                mark.boxes};
    }
    mark.boxes << box;
    apply({{item, mark}}, tr("a box"));
}

void Labeler::clearBoxes(ItemId item)
{
    const LabelBook& book = m_session->book();
    ClassChanges changes;
    for (const TaskId taskId : book.classes().tasks() + QList{book.focus()}) {
        const Mark mark = book.markIn(taskId, item);
        changes[taskId].insert(item, {mark.label, mark.origin});
    }
    applyToTasks(changes, tr("removal of boxes"));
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
    if (apply(marks, tr("return to run %1").arg(run.id))) {
        m_banner->check(
            m_session->setSettings(withoutIgnoredOptions(run.settings, m_session->methods())));
    }
}

qsizetype Labeler::classOf(ItemId item) const
{
    const Runs& runs = m_session->runs();
    const SortLabels& labels = m_session->book().classes();
    const Rank rank = runs.rankOf(item);
    const Decision decision = ClassDecider(runs.ranking().run, labels)
                                  .decide(item, rank.isValid() ? runs.imageAt(rank) : ImageIndex());
    return labels.indexOf(decision.classes.value(0));
}

bool Labeler::labelForAllClasses(const Items& items, const Mark& mark)
{
    const SortLabels& labels = m_session->book().classes();
    const QString count = countText(items.size(), tr("image"));
    if (labels.classes.isEmpty()) {
        return labelForFocus(items, mark);
    }
    if (mark.label != Label::Positive) {
        return applyToTasks(
            labels.markingAll(items, mark),
            count + (mark.label == Label::None ? tr(" cleared") : tr(" as none of these")));
    }
    ClassChanges changes;
    for (const ItemId item : items) {
        const qsizetype k = classOf(item);
        if (k < 0 && !m_session->runs().rankOf(item).isValid() &&
            labels.overallLabel(item) == Label::None) {
            m_banner->add(
                tr("That image has no class to agree with yet. Give it one with 1 to 9, or K."));
            return false;
        }
        const ClassChanges own = k < 0 ? labels.markingAll({item}, {Label::Negative, mark.origin})
                                       : labels.picking({item}, k, mark.origin);
        for (const auto& [taskId, marks] : own.asKeyValueRange()) {
            changes[taskId].insert(marks);
        }
    }
    return applyToTasks(changes, count + tr(" confirmed"));
}

bool Labeler::label(const Items& items, const Mark& mark)
{
    const bool ofAll =
        m_gallery->images().showsAllClasses() || (m_session->sorts() && mark.label == Label::None);
    return ofAll ? labelForAllClasses(items, mark) : labelForFocus(items, mark);
}

bool Labeler::labelForFocus(const Items& items, Mark mark)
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
    return items.isEmpty() || apply(marks, countText(marks.size(), tr("image")) + u' ' +
                                               labelText(mark.label, m_session->task()));
}

bool Labeler::apply(const Marks& marks, const QString& what)
{
    const auto changes = m_session->changesFor(marks);
    return changes ? applyToTasks(*changes, what) : m_banner->check(passOn(changes));
}

bool Labeler::applyToTasks(const QMap<TaskId, Marks>& changes, const QString& what)
{
    if (m_history.activeStack() == nullptr) {
        m_banner->add(tr("Open a folder first."));
        return false;
    }
    const auto all = m_session->withAuditAnswers(changes);
    if (!all) {
        return m_banner->check(passOn(all));
    }
    ClassChanges before;
    ClassChanges after;
    for (const auto& [taskId, marks] : all->asKeyValueRange()) {
        for (const auto& [item, mark] : marks.asKeyValueRange()) {
            if (const Mark old = m_session->book().markIn(taskId, item);
                old.label != mark.label || old.boxes != mark.boxes) {
                before[taskId].insert(item, old);
                after[taskId].insert(item, mark);
            }
        }
    }
    if (after.isEmpty()) {
        return true;
    }
    m_history.activeStack()->push(
        new UndoStep<ClassChanges>(what, before, after, std::bind_front(&Labeler::write, this)));
    return m_written;
}

bool Labeler::write(const QMap<TaskId, Marks>& changes, bool undoing)
{
    m_written = m_banner->check(m_session->setTaskLabels(changes));
    if (m_written && undoing) {
        const Items& items = m_gallery->images().items();
        const auto first = std::ranges::find_if(items, [&](const ItemId item) {
            return std::ranges::any_of(changes,
                                       [item](const Marks& marks) { return marks.contains(item); });
        });
        if (first != items.end()) {
            m_gallery->goTo(static_cast<int>(first - items.begin()));
        }
    }
    return m_written;
}

} // namespace kindred
