#include "ui/gallery/viewtabs.h"

#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/widgets/keymap.h"

#include <QHelpEvent>

using namespace Qt::StringLiterals;

namespace kindred {

ViewTabs::ViewTabs(const TaskSession& session, const GalleryModel& model)
    : m_session(&session), m_model(&model)
{
    setObjectName("views");
    setAccessibleName(tr("Views"));
    setDrawBase(false);
    setExpanding(false);
    setFocusPolicy(Qt::TabFocus);
    for (int index = 0; index < kViewCount; ++index) {
        addTab({});
    }
}

bool ViewTabs::has(View view) const
{
    if (view == View::Ask || (view == View::Prior && m_session->sorts())) {
        return view == View::Ask && m_session->sorts();
    }
    if (isOfRounds(view)) {
        return m_session->runs().hasRounds();
    }
    return isList(view) ? view == m_model->list().view
                        : !factsOf(view).name(m_session->task()).isEmpty();
}

bool ViewTabs::event(QEvent* event)
{
    // A key may have been changed since the tabs were made.
    if (const auto* help = dynamic_cast<QHelpEvent*>(event);
        help != nullptr && tabAt(help->pos()) >= 0) {
        const ViewFacts& facts = factsOf(static_cast<View>(tabAt(help->pos())));
        setTabToolTip(
            tabAt(help->pos()),
            plainTip(withKeys(facts.keys.isEmpty() ? facts.help
                                                   : u"%1 ({%2})"_s.arg(facts.help, facts.keys))));
    }
    return QTabBar::event(event);
}

void ViewTabs::setView(View view)
{
    m_stage = stageOf(view).value_or(m_stage == Stage::Check ? Stage::Review : m_stage);
    const QSignalBlocker quiet(this);
    if (!isTabVisible(std::to_underlying(view))) {
        setTabVisible(std::to_underlying(view), true);
    }
    setCurrentIndex(std::to_underlying(view));
}

QString ViewTabs::textOf(View view) const
{
    const QString& name = factsOf(view).name(m_session->task());
    if (view == View::Suggested && m_session->task() == Task::Drift) {
        return u"%1  %2%3"_s.arg(name, countText(m_model->countOf(view)),
                                 m_model->group() >= 0 ? tr(" in a group") : QString());
    }
    if (view == View::Chosen) {
        return QString(m_model->list().title).replace(u'&', u"&&"_s);
    }
    const bool counted = view == View::All || view == View::Positives || view == View::Reference;
    return counted ? u"%1  %2"_s.arg(name, countText(m_model->countOf(view))) : name;
}

void ViewTabs::refresh()
{
    const QSignalBlocker quiet(this);
    for (int index = 0; index < count(); ++index) {
        const auto view = static_cast<View>(index);
        // QTabBar forgets a pending layout when a tab is told what it is already.
        const bool inStage = stageOf(view).value_or(m_stage) == m_stage;
        if (const bool shown = (has(view) && inStage) || index == currentIndex();
            shown != isTabVisible(index)) {
            setTabVisible(index, shown);
        }
        if (has(view)) {
            setTabText(index, textOf(view));
        }
    }
}

} // namespace kindred
