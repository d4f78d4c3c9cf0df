#include "ui/gallery/viewtabs.h"

#include "base/words.h"
#include "ui/charts/look.h"

using namespace Qt::StringLiterals;

namespace kindred {

ViewTabs::ViewTabs(const TaskSession& session, const GalleryModel& model)
    : m_session(&session), m_model(&model)
{
    setObjectName("views");
    setAccessibleName(u"Views"_s);
    setDrawBase(false);
    setExpanding(false);
    setFocusPolicy(Qt::TabFocus);
    for (int index = 0; index < kViewCount; ++index) {
        const ViewFacts& facts = factsOf(static_cast<View>(index));
        addTab({});
        setTabToolTip(
            index,
            plainTip(facts.keys.isEmpty() ? facts.help : u"%1 (%2)"_s.arg(facts.help, facts.keys)));
    }
}

bool ViewTabs::has(View view) const
{
    if (view == View::Ask || (view == View::Prior && m_session->sorts())) {
        return view == View::Ask && m_session->sorts();
    }
    if (isOfRounds(view)) {
        return m_session->task() == Task::Drift || m_session->runs().hasRounds();
    }
    return isList(view) ? view == m_model->list().view
                        : !factsOf(view).name(m_session->task()).isEmpty();
}

void ViewTabs::setView(View view)
{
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
                                 m_model->group() >= 0 ? u" in a group"_s : QString());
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
        if (const bool shown = has(view) || index == currentIndex(); shown != isTabVisible(index)) {
            setTabVisible(index, shown);
        }
        if (has(view)) {
            setTabText(index, textOf(view));
        }
    }
}

} // namespace kindred
