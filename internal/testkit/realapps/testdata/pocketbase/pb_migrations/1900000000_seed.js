migrate((app) => {
  const define = (name, ...fields) => {
    const collection = new Collection({ type: 'base', name, fields })
    app.save(collection)
    return collection
  }
  const add = (collection, values) => {
    const record = new Record(collection, values)
    app.save(record)
    return record.id
  }
  const categories = define('categories', { type: 'text', name: 'name', required: true, presentable: true }, { type: 'url', name: 'website' })
  const products = define('products',
    { type: 'text', name: 'title', required: true },
    { type: 'number', name: 'price', min: 0 },
    { type: 'bool', name: 'in_stock' },
    { type: 'select', name: 'size', values: ['small', 'medium', 'large'], maxSelect: 1 },
    { type: 'relation', name: 'category', collectionId: categories.id, maxSelect: 1 },
    { type: 'date', name: 'released' },
    { type: 'editor', name: 'description' },
    { type: 'file', name: 'photo', maxSelect: 1 },
    { type: 'json', name: 'details' })
  const ids = ['Kitchen', 'Garden', 'Office'].map((name) => add(categories, { name }))
  'Mug Spade Lamp Kettle Trowel Stapler Bowl Hose Desk Whisk Rake Chair'.split(' ').forEach((title, i) => add(products, {
    title, price: 4 + (i * 37) % 120, in_stock: i % 4 !== 1, size: ['small', 'large'][i % 2], category: ids[i % 3], released: `2024-0${1 + i % 9}-1${i % 10}`,
  }))
  add(app.findCollectionByNameOrId('users'), { email: 'robin@example.test', name: 'Robin', password: $security.randomString(20) })
})
