#include "report/xmp.h"

#include <QDomDocument>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

struct XmlName {
    QLatin1StringView space;
    /// For a packet that has none for that namespace yet.
    QLatin1StringView prefix;
    QLatin1StringView local;
};

constexpr XmlName rdf(QLatin1StringView local)
{
    return {"http://www.w3.org/1999/02/22-rdf-syntax-ns#"_L1, "rdf"_L1, local};
}

constexpr XmlName kSubject{"http://purl.org/dc/elements/1.1/"_L1, "dc"_L1, "subject"_L1};
constexpr XmlName kHierarchy{"http://ns.adobe.com/lightroom/1.0/"_L1, "lr"_L1,
                             "hierarchicalSubject"_L1};
constexpr XmlName kTagsList{"http://www.digikam.org/ns/1.0/"_L1, "digiKam"_L1, "TagsList"_L1};

constexpr QByteArrayView kEmptyPacket(R"(<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>
)");

/// The document is read without Qt's handling of namespaces, which would move their declarations.
QString declarationOf(QDomElement element, const QString& prefix)
{
    const QString attribute = prefix.isEmpty() ? u"xmlns"_s : u"xmlns:"_s + prefix;
    while (!element.isNull() && !element.hasAttribute(attribute)) {
        element = element.parentNode().toElement();
    }
    return element.attribute(attribute);
}

bool hasName(const QDomElement& element, const XmlName& name)
{
    return element.tagName().section(u':', -1) == name.local &&
           declarationOf(element, element.tagName().section(u':', -2, -2)) == name.space;
}

QList<QDomElement> childrenNamed(const QDomElement& parent, const XmlName& name)
{
    QList<QDomElement> found;
    for (QDomElement child = parent.firstChildElement(); !child.isNull();
         child = child.nextSiblingElement()) {
        if (hasName(child, name)) {
            found << child;
        }
    }
    return found;
}

QDomElement addChild(QDomElement parent, const XmlName& name)
{
    QDomElement child = parent.ownerDocument().createElement(name.prefix + u':' + name.local);
    if (declarationOf(parent, name.prefix) != name.space) {
        child.setAttribute(u"xmlns:"_s + name.prefix, name.space);
    }
    parent.appendChild(child);
    return child;
}

/// A property of the image that is a list of texts.
class TextList {
public:
    /// There is at least one of the `descriptions`.
    TextList(const QList<QDomElement>& descriptions, const XmlName& name)
        : m_description(descriptions.first()), m_name(name)
    {
        for (const QDomElement& description : descriptions) {
            m_property = childrenNamed(description, name).value(0, m_property);
            m_isAttribute =
                m_isAttribute || description.hasAttribute(name.prefix + u':' + name.local);
        }
    }

    bool exists() const { return !m_property.isNull(); }
    /// False if the packet has it as a single text, to which nothing can be added.
    bool isList() const
    {
        return !m_isAttribute && (!exists() || hasName(container(), rdf("Bag"_L1)) ||
                                  hasName(container(), rdf("Seq"_L1)));
    }
    bool contains(const QString& text) const { return !itemWith(text).isNull(); }

    /// Whether it has `keyword` by itself, or at the end of a path such as "Animals|Ocelot".
    bool hasLeaf(const QString& keyword) const
    {
        return std::ranges::any_of(childrenNamed(container(), rdf("li"_L1)),
                                   [&](const QDomElement& item) {
                                       return item.text().trimmed().section(u'|', -1) == keyword;
                                   });
    }

    void add(const QString& text)
    {
        if (!exists()) {
            m_property = addChild(m_description, m_name);
            addChild(m_property, rdf("Bag"_L1));
        }
        addChild(container(), rdf("li"_L1))
            .appendChild(m_property.ownerDocument().createTextNode(text));
    }

    void remove(const QString& text) { container().removeChild(itemWith(text)); }

private:
    QDomElement container() const { return m_property.firstChildElement(); }

    QDomElement itemWith(const QString& text) const
    {
        QList<QDomElement> items = childrenNamed(container(), rdf("li"_L1));
        items.removeIf([&](const QDomElement& item) { return item.text().trimmed() != text; });
        return items.value(0);
    }

    QDomElement m_description;
    XmlName m_name;
    QDomElement m_property;
    bool m_isAttribute = false;
};

/// The three properties in which programs keep an image's keywords. A place under "Kindred" in the
/// tree marks a keyword as Kindred's to take away again.
class KeywordLists {
public:
    explicit KeywordLists(const QList<QDomElement>& descriptions)
        : m_flat(descriptions, kSubject), m_tree(descriptions, kHierarchy),
          m_tags(descriptions, kTagsList)
    {
    }

    bool areLists() const { return m_flat.isList() && m_tree.isList() && m_tags.isList(); }
    bool hasFromKindred(const QString& keyword) const { return m_tree.contains(inTree(keyword)); }

    void add(const QString& keyword)
    {
        // The user's own keyword gets a place in the tree, by which it outlasts Kindred's.
        if (!m_flat.contains(keyword)) {
            m_flat.add(keyword);
        } else if (!m_tree.hasLeaf(keyword)) {
            m_tree.add(keyword);
        }
        m_tree.add(inTree(keyword));
        // Where digiKam's own list is there, it reads no other.
        if (m_tags.exists() && !m_tags.contains(inTags(keyword))) {
            m_tags.add(inTags(keyword));
        }
    }

    void remove(const QString& keyword)
    {
        m_tree.remove(inTree(keyword));
        if (!m_tree.hasLeaf(keyword)) {
            m_flat.remove(keyword);
        }
        m_tags.remove(inTags(keyword));
    }

private:
    static QString inTree(const QString& keyword) { return u"Kindred|"_s + keyword; }
    static QString inTags(const QString& keyword) { return u"Kindred/"_s + keyword; }

    TextList m_flat;
    TextList m_tree;
    TextList m_tags;
};

} // namespace

Result<QByteArray> withKeywords(const QByteArray& packet, const QStringList& keywords,
                                const QStringList& wanted)
{
    QDomDocument document;
    if (const auto parsed =
            document.setContent(packet.trimmed().isEmpty() ? kEmptyPacket.toByteArray() : packet,
                                QDomDocument::ParseOption::PreserveSpacingOnlyNodes);
        !parsed) {
        return fail("it is not XML, from line %1 on", QString::number(parsed.errorLine));
    }
    const QDomElement top = document.documentElement();
    const QDomElement graph =
        hasName(top, rdf("RDF"_L1)) ? top : childrenNamed(top, rdf("RDF"_L1)).value(0);
    if (graph.isNull()) {
        return failure("it is not XMP");
    }
    if (childrenNamed(graph, rdf("Description"_L1)).isEmpty()) {
        addChild(graph, rdf("Description"_L1));
    }
    const QList<QDomElement> descriptions = childrenNamed(graph, rdf("Description"_L1));
    KeywordLists lists(descriptions);
    if (!lists.areLists()) {
        return failure("its keywords are not a list");
    }

    bool changed = false;
    for (const QString& keyword : keywords) {
        if (wanted.contains(keyword) && !lists.hasFromKindred(keyword)) {
            lists.add(keyword);
            changed = true;
        } else if (!wanted.contains(keyword) && lists.hasFromKindred(keyword)) {
            lists.remove(keyword);
            changed = true;
        }
    }

    if (QDomProcessingInstruction first = document.firstChild().toProcessingInstruction();
        first.target() == "xml"_L1) {
        first.setData(uR"(version="1.0" encoding="UTF-8")"_s);
    }
    return changed ? document.toByteArray(-1) : packet;
}

} // namespace kindred
